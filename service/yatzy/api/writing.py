"""Answers as JSON. The core's types have the fields of the API, so only a card needs converting."""

import msgspec

from yatzy.api.cards import card_json

as_json = msgspec.json.Encoder(enc_hook=card_json).encode
