from .errors import Code as Code
from .errors import Refusal as Refusal
from .errors import SetupError as SetupError
from .loading.library import load as load
from .play.advice import Advice as Advice
from .play.advice import RatedHold as RatedHold
from .play.advice import RatedScore as RatedScore
from .play.declarations import Declaration as Declaration
from .play.declarations import DeclarationOption as DeclarationOption
from .play.engine import Engine as Engine
from .play.foresight import Prospect as Prospect
from .play.games import ComputerTurn as ComputerTurn
from .play.review import Review as Review
from .play.simulation import Player as Player
from .play.statistics import Simulation as Simulation
from .rules.game import Roll as Roll
from .rules.game import Turn as Turn
from .rules.position import CategoryOption as CategoryOption
from .rules.position import Position as Position
from .rules.position import ScoreResult as ScoreResult
from .rules.scorecard import Scorecard as Scorecard

__version__: str
