from efbench.output.targets import Targets as Targets
