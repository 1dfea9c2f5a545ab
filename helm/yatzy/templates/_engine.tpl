{{/* What the server and the table builder share: settings, resources and volumes. */}}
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
  {{- $resources := deepCopy .Values.resources }}
  {{- if .Values.maxi.enabled }}
  {{- /* A pod holds its init container's request for life, so the build asks for no more than the server. */}}
  {{- $limit := .Values.maxi.memory }}
  {{- /* `helm upgrade --reuse-values` does not bring in the defaults of newer values. */}}
  {{- $request := .Values.maxi.memoryRequest | default "1536Mi" }}
  {{- if gt (include "yatzy.bytes" $request | float64) (include "yatzy.bytes" $limit | float64) }}
  {{- $request = $limit }}
  {{- end }}
  {{- $memory := dict "requests" (dict "memory" $request) "limits" (dict "memory" $limit) }}
  {{- $resources = mergeOverwrite $resources $memory }}
  {{- end }}
  {{- toYaml $resources | nindent 2 }}
volumeMounts:
  - name: data
    mountPath: /data
  {{- if .Values.maxi.enabled }}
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
