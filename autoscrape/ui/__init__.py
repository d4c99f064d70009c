"""The workbench: a local web page over the same plan, runner, store and builder."""
