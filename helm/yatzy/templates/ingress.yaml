{{- if .Values.ingress.enabled }}
{{- /* Each path is named, because a prefix of / would take /metrics along. */}}
{{- /* Some controllers refuse a dot in an Exact path. */}}
{{- $paths := dict "/v1" "Prefix" "/docs" "Prefix" "/openapi.json" "ImplementationSpecific" }}
{{- if .Values.game }}
{{- $paths = merge $paths (dict "/" "Exact" "/web" "Prefix") }}
{{- end }}
{{- range $key, $value := .Values.ingress.annotations }}
{{- if and (regexMatch "/(use-regex|rewrite-target)$" $key) (ne $value "false") }}
{{- fail (printf "ingress.annotations cannot have %s: it makes the paths patterns, which could route /metrics." $key) }}
{{- end }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "yatzy.metadata" (dict "root" .) | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tls }}
  tls:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    {{- range .Values.ingress.hosts | default (list "") }}
    - http:
        paths:
          {{- range $path, $type := $paths }}
          - path: {{ $path }}
            pathType: {{ $type }}
            backend:
              service:
                name: {{ include "yatzy.name" $ }}
                port:
                  name: http
          {{- end }}
      {{- with . }}
      host: {{ quote . }}
      {{- end }}
    {{- end }}
{{- end }}
