{{/* The secretKeyRef of the daily secret. */}}
{{- define "yatzy.dailyRef" -}}
{{- if .Values.daily.existingSecret -}}
{{- dict "name" .Values.daily.existingSecret "key" .Values.daily.existingSecretKey | toYaml -}}
{{- else -}}
{{- dict "name" (print (include "yatzy.name" .) "-daily") "key" "daily-secret" | toYaml -}}
{{- end -}}
{{- end }}

{{/* Takes `root` and a secretKeyRef `ref`. What the cluster holds there, if anything. */}}
{{- define "yatzy.storedSecret" -}}
{{- lookup "v1" "Secret" .root.Release.Namespace .ref.name | dig "data" .ref.key "" | b64dec | trim -}}
{{- end }}

{{/* Takes `values`, and the names of their `section` and `key`. The secret that is given there, if any. */}}
{{- define "yatzy.givenSecret" -}}
{{- $section := get .values .section -}}
{{- $secret := get $section .key | trim -}}
{{- if and $secret $section.existingSecret -}}
{{- fail (printf "Set %s.%s or %s.existingSecret, not both." .section .key .section) -}}
{{- end -}}
{{- if and $secret (not (regexMatch "^\\PC{32,}$" $secret)) -}}
{{- fail (printf "%s.%s must be 32 printable characters or more." .section .key) -}}
{{- end -}}
{{- $secret -}}
{{- end }}

{{/* The daily secret as far as Helm can know it. Fails unless it is the one that is already in use. */}}
{{- define "yatzy.dailySecret" -}}
{{- $next := include "yatzy.dailyRef" . | fromYaml -}}
{{- $secret := include "yatzy.givenSecret" (dict "values" .Values "section" "daily" "key" "secret")
    | default (include "yatzy.storedSecret" (dict "root" . "ref" $next)) -}}
{{- if not (or $secret .Values.daily.existingSecret) -}}
{{- fail "Set daily.secret (32 characters or more, such as from `openssl rand -hex 32`) or daily.existingSecret." -}}
{{- end -}}
{{- $change := "The daily secret would differ from that of Secret %s, which changes the dice of every date. Keep it, or see 'Replacing the secret' in docs/kubernetes.md." -}}
{{- $refs := list $next -}}
{{- $deployment := lookup "apps/v1" "Deployment" .Release.Namespace (include "yatzy.name" .) -}}
{{- range dig "spec" "template" "spec" "containers" list $deployment -}}
{{- range .env -}}
{{- if and (eq .name "YATZY_DAILY_SECRET") ((.valueFrom).secretKeyRef) -}}
{{- $refs = append $refs .valueFrom.secretKeyRef -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- range $refs -}}
{{- $stored := include "yatzy.storedSecret" (dict "root" $ "ref" .) -}}
{{- if and $stored (ne $stored $secret) -}}
{{- fail (printf $change .name) -}}
{{- end -}}
{{- end -}}
{{- /* If the chart's own Secret was deleted, running pods still hold its value. */ -}}
{{- $checksum := dig "metadata" "annotations" "checksum/daily-secret" "" $deployment -}}
{{- if and $checksum (not .Values.daily.existingSecret) (ne $checksum (sha256sum $secret)) -}}
{{- fail (printf $change $next.name) -}}
{{- end -}}
{{- $secret -}}
{{- end }}
