"""A Kubernetes control plane on loopback. It has no kubelet, so its pods are admitted but never run."""

import contextlib
import json
import secrets

from tests.deploy.chart import CHART, helm
from tests.deploy.programs import attempt, daemon, eventually, output, run
from tests.server import free_port


class Namespace:
    def __init__(self, kubeconfig, name):
        self._kubeconfig, self.name = kubeconfig, name

    def kubectl(self, *arguments, **options):
        config = "--kubeconfig", self._kubeconfig, "--cache-dir", self._kubeconfig.parent / "cache"
        return attempt("kubectl", *config, "--namespace", self.name, *arguments, **options)

    def get(self, *what):
        return json.loads(output(self.kubectl("get", *what, "--output", "json")))

    def create(self, manifest):
        return self.kubectl("create", "--filename", "-", input=json.dumps(manifest))

    def helm(self, *arguments, values=None):
        return helm(*arguments, "--namespace", self.name, values=values, kubeconfig=self._kubeconfig)

    def deploy(self, values, *options):
        return self.helm("upgrade", "--install", "yatzy", CHART, *options, values=values)

    def restricted(self, name):
        """A new namespace that enforces the restricted Pod Security profile."""
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        metadata = {"name": name, "labels": labels}
        output(self.create({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}))
        namespace = Namespace(self._kubeconfig, name)
        eventually(lambda: namespace.get("serviceaccounts")["items"], "the default service account")
        return namespace


def _operator_kind(kind):
    """A stand-in for a definition of the Prometheus Operator's, which accepts any content."""
    group, plural = "monitoring.coreos.com", f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def _credentials(directory, port):
    token, certificate = secrets.token_hex(16), directory / "cert.pem"
    run(
        "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test",
        "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", directory / "key.pem", "-out", certificate,
    )  # fmt: skip
    (directory / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(certificate)}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    kubeconfig = directory / "kubeconfig"
    kubeconfig.touch(0o600)
    kubeconfig.write_text(json.dumps(config))
    return kubeconfig


@contextlib.contextmanager
def control_plane(directory):
    """Yields the default namespace."""
    port, store, peer = free_port(), f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}"
    kubeconfig = _credentials(directory, port)
    default = Namespace(kubeconfig, "default")
    etcd = daemon(
        directory, "etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}",
        f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
    )  # fmt: skip
    api = daemon(
        directory, "kube-apiserver", f"--etcd-servers={store}", f"--secure-port={port}",
        "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
        "--tls-cert-file=cert.pem", "--tls-private-key-file=key.pem", "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC", "--service-cluster-ip-range=10.0.0.0/24",
        "--service-account-issuer=test", "--service-account-key-file=key.pem",
        "--service-account-signing-key-file=key.pem",
    )  # fmt: skip
    controllers = daemon(
        directory, "kube-controller-manager", f"--kubeconfig={kubeconfig}", "--secure-port=0",
        "--leader-elect=false", "--controllers=deployment,replicaset,serviceaccount",
    )  # fmt: skip
    scheduler = daemon(
        directory, "kube-scheduler", f"--kubeconfig={kubeconfig}", "--secure-port=0", "--leader-elect=false"
    )
    with etcd, api:
        eventually(
            lambda: default.kubectl("get", "--raw", "/readyz").returncode == 0,
            f"the API server in {directory}",
        )
        with controllers, scheduler:
            for kind in ("ServiceMonitor", "PrometheusRule"):
                output(default.create(_operator_kind(kind)))
            yield default
