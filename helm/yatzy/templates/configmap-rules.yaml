{{- if .Values.houseRules }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "yatzy.metadata" (dict "root" . "suffix" "-rules") | nindent 2 }}
data:
  {{- range $id, $text := .Values.houseRules }}
  {{ $id }}.toml: {{ quote $text }}
  {{- end }}
{{- end }}
