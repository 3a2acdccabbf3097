"""Learning in weights, with the extra `train`. Only `trainers` and `writer` import torch."""
