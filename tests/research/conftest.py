from outside import outside

__all__ = ["outside"]
