"""The expected total from an empty card under optimal play. docs/rules.md says where each comes from."""

FIVE_DICE = {
    "yatzy": 248.439989,
    "yatzy-forced": 122.558527,
    "yatzy-preselect": 122.558527,
    "yatzy-forced-42": 150.216797,
    "yatzy-half-forced": 153.639757,
    "yatzy-sabotage": 93.933885,
    "yatzy-sabotage-4": 129.446644,
    "yahtzee": 254.587729,
    "yahtzee-free-joker": 254.589609,
    "yahtzee-no-extras": 245.870775,
    "yahtzee-original-joker": 253.996629,
    "yahtzee-swedish-original-joker": 254.313335,
    "yahtzee-swedish-forced-joker": 254.340360,
    "yahtzee-swedish-free-joker": 253.508016,
    "kniffel": 248.321030,
    "yacht": 166.955068,
    "yacht-dice": 191.774369,
    "generala": 162.469468,
    "poker-dice": 168.117604,
}
SMALL = FIVE_DICE | {"crag": 149.847593}
MAXI = {
    "maxi-yatzy-75-no-saving": 383.3054,
    "maxi-yatzy-no-saving": 394.5575,
    "maxi-yatzy": 496.6332,
    "maxi-yatzy-75": 462.4577,
}
