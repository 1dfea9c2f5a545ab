"""What the service is compared with, under its own server: `python -m benchmarks.peers echo|stock`."""

import sys

import yatzy_solver
from flask import Flask, request
from flask_smorest import Api, Blueprint
from marshmallow import Schema, fields, validate

from tests.server import CACHE
from yatzy.loading.settings import Settings
from yatzy.monitoring.metrics import Metrics
from yatzy.server.master import Server

VARIANT = yatzy_solver.Variant("yatzy-scandinavian")
TABLE = CACHE / "benchmark-peer.bin"
CARD = VARIANT.categories
UPPER = CARD[:6]


def upper_total(scores):
    return sum(scores.get(name, 0) for name in UPPER)


def situation(dice, rolls_left, scores):
    """A position in the peer's notation."""
    faces, filled = " ".join(map(str, sorted(dice))), ",".join(name for name in CARD if name in scores)
    return (
        f"dice {faces} | rolls {rolls_left} | upper {min(upper_total(scores), 63)} | filled {filled or '-'}"
    )


def echo():
    """Flask parsing a JSON body and writing it back: about the most that a Flask view can do."""
    app = Flask("echo")
    app.post("/v1/advice")(lambda: request.get_json())
    return app


class Scorecard(Schema):
    ruleset = fields.String()
    scores = fields.Dict(fields.String(), fields.Integer(), load_default=dict)
    extra_bonus = fields.Integer()
    saved_rolls = fields.Integer()


class AdviceRequest(Schema):
    ruleset = fields.String()
    dice = fields.List(fields.Integer(validate=validate.Range(1, 6)), required=True)
    rolls_left = fields.Integer(required=True, validate=validate.Range(0, 2))
    scorecard = fields.Nested(Scorecard)


class Move(Schema):
    action = fields.String()
    keep = fields.List(fields.Integer())
    category = fields.String()
    expected_score = fields.Float()


class Advice(Schema):
    best = fields.Nested(Move)
    options = fields.List(fields.Nested(Move))


def stock():
    """yatzy-solver behind ordinary flask-smorest schemas.

    It does less than the service: no check of the card, no positions, points or losses, no metrics, no log.
    """
    solver = yatzy_solver.Solver.load(str(TABLE), VARIANT)
    app, blueprint = Flask("stock"), Blueprint("advice", "advice")

    @blueprint.post("/v1/advice")
    @blueprint.arguments(AdviceRequest)
    @blueprint.response(200, Advice)
    def advice(body):
        scores = body["scorecard"]["scores"]
        banked = sum(scores.values()) + 50 * (upper_total(scores) >= 63)
        values = solver.option_values(situation(body["dice"], body["rolls_left"], scores))
        options = []
        for action, value in sorted(values, key=lambda option: -option[1]):
            kind, *rest = action.split()
            if kind == "score":
                move = {"action": "score", "category": rest[0]}
            else:
                move = {"action": "hold", "keep": [int(face) for face in rest if face.isdigit()]}
            options.append({**move, "expected_score": round(banked + value, 4)})
        return {"best": options[0], "options": options}

    api = Api(app, spec_kwargs={"title": "stock", "version": "1", "openapi_version": "3.1.0"})
    api.register_blueprint(blueprint)
    return app


def command(name):
    if name == "stock" and not TABLE.exists():
        TABLE.parent.mkdir(exist_ok=True)
        yatzy_solver.Solver.build_table(VARIANT, str(TABLE))
    return [sys.executable, "-m", "benchmarks.peers", name]


if __name__ == "__main__":
    application = {"echo": echo, "stock": stock}[sys.argv[1]]()
    application.get("/readyz", endpoint="ready")(lambda: "ready")
    Server(application, Settings.load(), Metrics((), {}, "")).run()
