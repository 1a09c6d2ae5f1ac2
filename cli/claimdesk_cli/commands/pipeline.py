from claimdesk_cli.running import connect, wake
from claimdesk_cli.terminal import show_counts

__all__ = ["connect", "show_counts", "wake"]
