"""The HTTP API. Its description is made from the models here."""
