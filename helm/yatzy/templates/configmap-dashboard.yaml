{{- if .Values.grafanaDashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "yatzy.metadata" (dict "root" . "suffix" "-dashboard" "labels" .Values.grafanaDashboard.labels) | nindent 2 }}
data:
  yatzy.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
