from .discovery.command import discover as discover
from .discovery.editing import restyle as restyle
from .exporting.command import export as export
from .training.command import train as train
