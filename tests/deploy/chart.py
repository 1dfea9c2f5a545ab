"""The chart, and Helm without a cluster."""

import json
import os

import yaml

from tests.deploy.programs import attempt, output
from tests.server import ROOT, SECRET, TOKEN

CHART = ROOT / "helm/yatzy"
DAILY = {"daily": {"secret": SECRET}}
NAME = 'Blåbærgrød på Öland: "🎲" \\ {{ x }} $(HOME)'
HOUSE_RULE = f"extends = 'yatzy'\nname = {{ en = '{NAME}' }}\nupper_bonus = {{ points = 35 }}\n"
ON = {"enabled": True}
PEER = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "monitoring"}}}
EVERYTHING = DAILY | {
    "operator": {"token": TOKEN},
    "houseRules": {"family": HOUSE_RULE},
    "chanceTables": {"rulesets": ["yahtzee", "family"]},
    "maxi": ON,
    "ingress": ON | {"className": "web", "hosts": ["a.example.com", "*.example.org"]},
    "autoscaling": ON,
    "podDisruptionBudget": ON,
    "networkPolicy": ON | {"from": [PEER]},
    "serviceMonitor": ON | {"labels": {"release": "prometheus"}},
    "prometheusRule": ON,
    "grafanaDashboard": ON,
}
PROCESS = 368 << 20  # the guide's peak for one worker, less the chance table


def in_bytes(quantity):
    return int(quantity[:-2]) << {"Mi": 20, "Gi": 30}[quantity[-2:]]


def helm(*arguments, values=None, kubeconfig=os.devnull):
    """Helm's own variables are dropped, so that it cannot reach a developer's cluster."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("HELM_")}
    given = [] if values is None else ["--values", "-"]
    text = json.dumps(values, ensure_ascii=False)
    return attempt("helm", *arguments, *given, input=text, env=env | {"KUBECONFIG": str(kubeconfig)})


def template(values, *options, release="yatzy"):
    return helm("template", release, CHART, "--namespace", "games", *options, values=values)


def render(values, *options, release="yatzy"):
    """The manifests by "Kind/name"."""
    documents = filter(None, yaml.safe_load_all(output(template(values, *options, release=release))))
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in documents}


def pod_of(manifests):
    return manifests["Deployment/yatzy"]["spec"]["template"]["spec"]
