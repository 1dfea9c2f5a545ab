"""The Dockerfile, followed step by step in bubblewrap.

Each stage is a directory that becomes `/`. This machine's system directories and Python stand in for the
base image, read-only. An instruction that is not known here fails the build.
"""

import contextlib
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from string import Template

import psutil

from tests.deploy.programs import attempt, output
from tests.server import ROOT, Server, free_port

BASE = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/run/systemd/resolve", sys.base_prefix]
DOCKERFILE = [
    line.split(maxsplit=1)
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines()
    if line and not line.startswith("#")
]
USER = dict(DOCKERFILE)["USER"]


class Image:
    def __init__(self, root):
        self.root, self.workdir, self.user, self.config = root, "/", None, {}
        self.env, self.arguments = {"PATH": f"/base:{os.defpath}"}, {}
        for name in ("base", "tmp"):
            (root / name).mkdir(parents=True)
        (root / "tmp").chmod(0o1777)
        (root / "base/python").symlink_to(Path(sys.executable).resolve())

    def path(self, name):
        return self.root / Path(self.workdir, name).relative_to("/")

    def _sandbox(self, command, user, env, mounts):
        """Only root can become another user. Anyone else appears as that user in a namespace."""
        uid, gid = (user or USER).split(":")
        identity = []
        if os.geteuid():
            identity = ["--unshare-user", "--uid", uid, "--gid", gid]
        elif user:
            command = ["setpriv", "--reuid", uid, "--regid", gid, "--clear-groups", "--", *command]
        # bubblewrap would make the parents of a mount point private to root.
        for path in map(Path, filter(os.path.exists, BASE)):
            self.path(path).mkdir(parents=True, exist_ok=True)
        return [
            "bwrap", *identity, "--unshare-pid", "--as-pid-1", "--die-with-parent", "--bind", self.root, "/",
            *(word for path in BASE for word in ("--ro-bind-try", path, path)),
            "--proc", "/proc", "--dev", "/dev", *mounts, "--chdir", self.workdir, "--clearenv",
            *(word for name, value in (self.env | env).items() for word in ("--setenv", name, str(value))),
            "--", *command,
        ]  # fmt: skip

    def build_step(self, script):
        network = {name: value for name, value in os.environ.items() if re.search("(?i)^PIP_|_PROXY$", name)}
        command = self._sandbox(["sh", "-c", script], self.user, network | self.arguments, [])
        output(attempt(*command, umask=0o022))

    def _container(self, command, env, volumes, readonly):
        """As `docker run --read-only`. `volumes` and `readonly` map paths inside to directories outside."""
        mounts = []
        for flag, paths in ("--bind", volumes), ("--ro-bind", readonly):
            for inside, outside in paths.items():
                self.path(inside).mkdir(parents=True, exist_ok=True)
                mounts += [flag, outside, inside]
        command = command or json.loads(self.config["ENTRYPOINT"]) + json.loads(self.config["CMD"])
        return self._sandbox(command, self.user, dict(env), [*mounts, "--remount-ro", "/"])

    def run(self, command=None, env=(), volumes=None, readonly=None):
        env = _loopback() | dict(env)
        return attempt(*self._container(command, env, volumes or {}, readonly or {}))

    @contextlib.contextmanager
    def serve(self, command=None, env=(), volumes=None, readonly=None):
        """A ready server, which must end cleanly on SIGTERM. Its `master` is process 1 inside."""
        address = _loopback()
        server = Server(None, self._container(command, dict(env) | address, volumes or {}, readonly or {}))
        server.port = address["YATZY_PORT"]
        server.url = f"http://127.0.0.1:{server.port}"
        with server:
            (server.master,) = psutil.Process(server.process.pid).children()
            try:
                yield server
            finally:
                server.master.terminate()
                server.process.wait(60)
            assert server.process.returncode == 0, server.log

    def new_volume(self, path):
        """An empty volume, owned as a container engine would have it: like its place in the image."""
        place = self.path(self.config["VOLUME"]).stat()
        path.mkdir(place.st_mode)
        os.chown(path, place.st_uid, place.st_gid)
        return path


def _loopback():
    return {"YATZY_HOST": "127.0.0.1", "YATZY_PORT": free_port()}


def _copy_context(target):
    """What .dockerignore lets through. It has to be a list of what to keep."""
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    everything, *kept, dropped = (line for line in lines if not line.startswith("#"))
    assert (everything, dropped[:3], {line[0] for line in kept}) == ("*", "**/", {"!"})
    for name in (line[1:] for line in kept):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns(dropped[3:]))
        else:
            shutil.copy(ROOT / name, target / name)


def build(directory):
    stages = {}
    for instruction, text in DOCKERFILE:
        match instruction, shlex.split(text):
            case "FROM", [base, *alias] if base.startswith("python:"):
                name = alias[-1] if alias else "final"
                image = stages[name] = Image(directory / name)
            case "WORKDIR", [path]:
                image.path(path).mkdir(parents=True, exist_ok=True)
                image.workdir = path
            case "COPY", [".", target]:
                _copy_context(image.path(target))
            case "COPY", [stage, source, target]:
                source = stages[stage.removeprefix("--from=")].path(source)
                shutil.copytree(source, image.path(target), symlinks=True)
            case "ARG", [pair]:
                image.arguments.update([pair.split("=", 1)])
            case "RUN", _:
                image.build_step(text)
            case "ENV", pairs:
                image.env |= dict(Template(pair).substitute(image.env).split("=", 1) for pair in pairs)
            case "USER", [user]:
                image.user = user
            case "VOLUME" | "EXPOSE" | "HEALTHCHECK" | "ENTRYPOINT" | "CMD", _:
                image.config[instruction] = text
            case _:
                raise NotImplementedError(f"{instruction} {text}")
    return image
