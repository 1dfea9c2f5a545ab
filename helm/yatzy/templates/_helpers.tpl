{{/* Short enough to take a suffix. A Service's name starts with a letter and has no dots. */}}
{{- define "yatzy.name" -}}
{{- $name := .Release.Name | replace "." "-" -}}
{{- if not (regexMatch "^[a-z]" $name) -}}
{{- $name = print "yatzy-" $name -}}
{{- else if not (contains "yatzy" $name) -}}
{{- $name = print $name "-yatzy" -}}
{{- end -}}
{{- $name | trunc 53 | trimSuffix "-" -}}
{{- end }}

{{- define "yatzy.releaseLabels" -}}
app.kubernetes.io/name: yatzy
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "yatzy.serverLabels" -}}
{{ include "yatzy.releaseLabels" . }}
app.kubernetes.io/component: server
{{- end }}

{{- define "yatzy.testLabels" -}}
{{ include "yatzy.releaseLabels" . }}
app.kubernetes.io/component: test
{{- end }}

{{/* Takes `root`, and optionally a `suffix` for the name and more `labels`. */}}
{{- define "yatzy.metadata" -}}
name: {{ include "yatzy.name" .root }}{{ .suffix | default "" }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- $labels := include "yatzy.releaseLabels" .root | fromYaml }}
  {{- $_ := set $labels "app.kubernetes.io/version" .root.Chart.AppVersion }}
  {{- $_ = set $labels "app.kubernetes.io/managed-by" .root.Release.Service }}
  {{- $_ = set $labels "helm.sh/chart" (print .root.Chart.Name "-" .root.Chart.Version | replace "+" "_") }}
  {{- merge $labels (.labels | default dict) | toYaml | nindent 2 }}
{{- end }}

{{/* What the server's pod and the test's pod share. */}}
{{- define "yatzy.pod" -}}
automountServiceAccountToken: false
# A Service named yatzy would set YATZY_PORT to a URL.
enableServiceLinks: false
securityContext:
  {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" }}
{{- with get $.Values $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* What every container shares. */}}
{{- define "yatzy.container" -}}
image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{/* Not empty when the tables' volume can be mounted on one node only. */}}
{{- define "yatzy.oneNode" -}}
{{- if and .Values.maxi.enabled (eq .Values.maxi.persistence.accessMode "ReadWriteOnce") }}true{{ end -}}
{{- end }}

{{/* A quantity such as 1.5Gi, as a number. */}}
{{- define "yatzy.bytes" -}}
{{- $units := dict "" 1 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 0x1p10 "Mi" 0x1p20 "Gi" 0x1p30 "Ti" 0x1p40 -}}
{{- $unit := regexFind "[A-Za-z]*$" (toString .) -}}
{{- mulf (toString . | trimSuffix $unit) (get $units $unit) -}}
{{- end }}
