{{- if .Values.prometheusRule.enabled }}
{{- /* A ServiceMonitor names the job after the Service. */}}
{{- $release := printf "job=%q, namespace=%q" (include "yatzy.name" .) .Release.Namespace }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "yatzy.metadata" (dict "root" . "labels" .Values.prometheusRule.labels) | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace `job="yatzy"` $release | fromYaml | toYaml | nindent 2 }}
{{- end }}
