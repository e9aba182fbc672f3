"""Code that runs in Rasa's own Python 3.10 environment. It imports nothing else of askwhy."""
