"""ESCBR and its agents: regression as a search by ensembles of retrievers and generators."""
