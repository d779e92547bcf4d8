"""Keeps a long-running process up with youju.toml, so that a change of groups holds at once."""

from threading import Lock

from knowledge.errors import YoujuError
from knowledge.folder import settled_stamp, stamp_at
from youju.app import App
from youju.settings import DEFAULT_CONFIG, load_settings


class Refresher:
    def __init__(self, app: App) -> None:
        self._app, self._lock = app, Lock()
        self._stamp = 0  # no file's, since it may have changed while the process started

    def refresh(self) -> None:
        """Blocks. While the file is broken it raises, rather than go on under the old groups."""
        app, config = self._app, self._app.config
        if config is None and DEFAULT_CONFIG.exists():  # its rules may close what is open now
            raise YoujuError(
                "BAD_CONFIG",
                f"{DEFAULT_CONFIG} has appeared since youju started. Start it again.",
                f"youju 启动后出现了 {DEFAULT_CONFIG}，请重新启动。",
            )
        with self._lock:
            if config is None or stamp_at(config) == self._stamp:
                return
            stamp = settled_stamp(config)
            try:
                app.settings = app.runner.settings = load_settings(config)
            except YoujuError as error:  # its message may name other users and closed folders
                raise YoujuError(
                    error.code,
                    f"{config.name} is missing or not valid. `youju doctor` says why.",
                    f"{config.name} 不存在或有误。运行 `youju doctor` 可查看原因。",
                ) from None
            self._stamp = stamp or 0
