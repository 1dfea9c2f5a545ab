{{/* What the server and the table builders share: settings, resources and volumes. */}}
{{- define "yatzy.engine" -}}
{{ include "yatzy.container" . }}
env:
  - name: YATZY_DAILY_SECRET
    valueFrom:
      secretKeyRef:
        {{- include "yatzy.dailyRef" . | nindent 8 }}
  {{- if or .Values.operator.token .Values.operator.existingSecret }}
  - name: YATZY_OPERATOR_TOKEN
    valueFrom:
      secretKeyRef:
        name: {{ .Values.operator.existingSecret | default (print (include "yatzy.name" .) "-operator") | quote }}
        key: {{ .Values.operator.existingSecretKey | quote }}
  {{- end }}
  {{- $cpu := empty (.Values.resources.limits).cpu | ternary "requests.cpu" "limits.cpu" }}
  {{- $cores := dict "valueFrom" (dict "resourceFieldRef" (dict "resource" $cpu "divisor" "1")) }}
  {{- $settings := dict
      "YATZY_WORKERS" $cores
      "YATZY_THREADS" $cores
      "YATZY_CORS_ORIGINS" (dict "value" (join "," .Values.corsOrigins | default "none"))
      "YATZY_GAME" (dict "value" (toString .Values.game))
      "YATZY_ACCESS_LOG" (dict "value" (toString .Values.accessLog)) }}
  {{- if .Values.houseRules }}
  {{- $_ := set $settings "YATZY_RULESETS_DIR" (dict "value" "/rules") }}
  {{- end }}
  {{- range .Values.extraEnv }}
  {{- if has .name (list "YATZY_DAILY_SECRET" "YATZY_OPERATOR_TOKEN" "YATZY_PORT" "YATZY_DATA_DIR") }}
  {{- fail (printf "extraEnv cannot set %s, which the chart depends on." .name) }}
  {{- end }}
  {{- $_ := set $settings .name (omit . "name") }}
  {{- end }}
  {{- range $name, $source := $settings }}
  - name: {{ quote $name }}
    {{- with $source }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- end }}
resources:
  {{- include "yatzy.resources" . | nindent 2 }}
volumeMounts:
  - name: data
    mountPath: /data
  {{- if include "yatzy.builds" . | fromYaml }}
  # Only tables are shared. Kernels are compiled for one CPU.
  - name: tables
    mountPath: /data/tables
  {{- end }}
  {{- if .Values.houseRules }}
  - name: rules
    mountPath: /rules
    readOnly: true
  {{- end }}
{{- end }}

{{/* The init containers: each one's name, and its arguments to `yatzy tables build`. */}}
{{- define "yatzy.builds" -}}
{{- with (.Values.chanceTables).rulesets }}
chance-tables: {{ prepend . "--chances" | toJson }}
{{- end }}
{{- if .Values.maxi.enabled }}
tables: {{ toJson .Values.maxi.rulesets }}
{{- end }}
{{- end }}

{{/*
A pod holds its init containers' request for life, so a build asks for no more than the server.
Defaults are repeated here, as `helm upgrade --reuse-values` does not bring in those of newer values.
*/}}
{{- define "yatzy.resources" -}}
{{- $resources := deepCopy .Values.resources }}
{{- if .Values.maxi.enabled }}
{{- $limit := .Values.maxi.memory }}
{{- $request := .Values.maxi.memoryRequest | default "1856Mi" }}
{{- if gt (include "yatzy.bytes" $request | float64) (include "yatzy.bytes" $limit | float64) }}
{{- $request = $limit }}
{{- end }}
{{- $memory := dict "requests" (dict "memory" $request) "limits" (dict "memory" $limit) }}
{{- $resources = mergeOverwrite $resources $memory }}
{{- end }}
{{- with (.Values.chanceTables).rulesets }}
{{- $tables := mulf (len .) (include "yatzy.bytes" ($.Values.chanceTables.memoryEach | default "320Mi")) }}
{{- $build := include "yatzy.bytes" ($.Values.chanceTables.buildMemory | default "1536Mi") }}
{{- range $kind, $least := dict "requests" 0 "limits" $build }}
{{- with dig $kind "memory" "" $resources }}
{{- $bytes := include "yatzy.bytes" . | addf $tables | maxf $least }}
{{- $_ := set (get $resources $kind) "memory" (printf "%.0fMi" (divf $bytes 0x1p20 | ceil)) }}
{{- end }}
{{- end }}
{{- end }}
{{- toYaml $resources }}
{{- end }}
