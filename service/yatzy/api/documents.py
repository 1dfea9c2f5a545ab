"""The keys of a rule file, as a request's body. The core checks them, and the schemas describe them.

A key that takes several types of value has none here, since `oneOf` troubles generated clients.
"""

from typing import Any

from marshmallow import Schema, fields

from yatzy.api.shapes import optional
from yatzy.errors import invalid
from yatzy.rules.order import NAMED_ORDERS

_TEXT = "a string, or an object of strings by language tag"


class CategoryDocument(Schema):
    """A new category, or changes to an inherited one. A new pattern replaces the inherited one."""

    name = fields.Raw(**optional(f"Up to 80 characters: {_TEXT}."))
    after = fields.String(**optional("The category that it follows on the card."))
    face = fields.Integer(
        **optional("Pattern: the dice that show this face. It makes the category an upper one.")
    )
    groups = fields.List(
        fields.Integer(), **optional("Pattern: the sizes of groups of equal dice, such as [3, 2].")
    )
    straight = fields.Raw(
        **optional("Pattern: a list of faces, or a list of such lists of which any will do.")
    )
    run = fields.Integer(**optional("Pattern: so many faces in a row."))
    ranking = fields.String(**optional("Pattern: `poker` scores the hand's rank."))
    same_face = fields.Boolean(**optional("Lets `groups` share a face."))
    sum = fields.Raw(
        **optional("A number that all the dice must add up to, with or without a pattern; or false.")
    )
    points = fields.Raw(**optional("`matched` for the dice of the pattern, `all` for all dice, or a number."))
    plus = fields.Integer(**optional("Added to the points when the dice fit."))
    served = fields.Integer(**optional("Added when the dice fit on the turn's first roll."))
    wins_if_served = fields.Boolean(**optional("Whether that wins a match at once."))
    requires = fields.Raw(
        **optional("The id of a category that must hold points before this one can; or false.")
    )


class RulesetDocument(Schema):
    """Your own rules, as changes to a rule set or from nothing."""

    extends = fields.String(**optional("The id of the rule set to start from."))
    name = fields.Raw(**optional(f"Up to 80 characters: {_TEXT}."))
    description = fields.Raw(**optional(f"Whose rules they are, in up to 500 characters: {_TEXT}."))
    family = fields.String(**optional("For lists of rule sets. It is inherited, or else `custom`."))
    dice = fields.Integer(**optional("From 2 to 6."))
    faces = fields.Raw(**optional("A list of six labels, or false for numbers."))
    rolls = fields.Integer(**optional("From 1 to 6 a turn."))
    order = fields.Raw(
        **optional(
            f"One of: {', '.join(NAMED_ORDERS)}. Or a list of all the categories, in which an item may be "
            "a list to play in any order."
        )
    )
    declared_by = fields.Raw(**optional("`player`, `opponent` or false."))
    saving = fields.Boolean(**optional("Whether unused rolls are kept for later turns."))
    upper_bonus = fields.Raw(**optional("An object of `threshold` and `points`, or false."))
    joker = fields.Raw(
        **optional(
            "An object of `category`, `tiers`, `when`, `scores_upper`, `extra_bonus` and `extra_bonus_in`, "
            "as in a description but without `any` in `tiers`; or false."
        )
    )
    remove = fields.List(fields.String(), **optional("Inherited categories to drop."))
    categories = fields.Dict(
        fields.String(),
        fields.Nested(CategoryDocument),
        allow_none=True,
        metadata={"title": "Categories", "description": "By id. New ones go on the card in this order."},
    )


def read_document(body: object) -> dict[str, Any]:
    if type(body) is not dict:
        raise invalid("Must be an object.")
    return {"document": body}
