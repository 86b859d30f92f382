"""A vision-language model of the user's choice: one on this computer, or one behind a server."""

import contextlib
import ipaddress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from vnutri.common.errors import InputError

if TYPE_CHECKING:
    from PIL import Image

    from vnutri.common.progress import Progress

MODEL_KEY = "vlm"
"""What it stands under among a result's models."""
USUAL_TIMEOUT_S, _LONGEST_TIMEOUT_S = 300.0, 3600.0


class Vlm(Protocol):
    def ask(self, picture: Image.Image, question: str) -> str: ...


@dataclass(frozen=True)
class VlmChoice:
    """What the user named. Nothing is loaded or contacted until `open`."""

    name: str
    """A Hugging Face name, a folder, or the address of a server."""
    model: str | None = None
    """What a server calls the model."""
    timeout_s: float = USUAL_TIMEOUT_S

    @classmethod
    def of(
        cls, name: str | None, model: str | None = None, timeout_s: float = USUAL_TIMEOUT_S
    ) -> VlmChoice | None:
        """None if none is named."""
        choice = cls(name.strip(), model, timeout_s) if name is not None else None
        if not 0 < timeout_s <= _LONGEST_TIMEOUT_S:
            raise InputError(
                f"--vlm-timeout must be over 0 and at most {_LONGEST_TIMEOUT_S:,.0f} s"
            )
        if choice and choice.is_server:
            from vnutri.networks.vlm.server import chat_address

            chat_address(choice.name)
            if not model:
                raise InputError("--vlm is a server, so name its model with --vlm-model")
        elif model:
            raise InputError("--vlm-model needs --vlm with a server's address, as http://HOST:PORT")
        elif choice:
            from vnutri.networks.vlm.local import label_of

            label_of(choice.name)
        return choice

    @property
    def is_server(self) -> bool:
        return "://" in self.name

    @property
    def remote_host(self) -> str | None:
        """Where the pictures go, if they leave this computer."""
        if not self.is_server:
            return None
        from vnutri.networks.vlm.server import chat_address

        host = chat_address(self.name).host
        with contextlib.suppress(ValueError):
            return None if ipaddress.ip_address(host).is_loopback else host
        return None if host == "localhost" else host

    @property
    def label(self) -> str:
        """For results and the cache. It has no password, and none of this computer's folders."""
        if self.is_server:
            from vnutri.networks.vlm.server import chat_address

            return f"{self.model} at {chat_address(self.name).netloc.decode()}"
        from vnutri.networks.vlm.local import label_of

        return label_of(self.name)

    def open(self, progress: Progress) -> Vlm:
        if self.is_server:
            from vnutri.networks.vlm.server import ServedVlm

            return ServedVlm(self.name, self.model or "", self.timeout_s)
        from vnutri.networks.vlm.local import LocalVlm

        return LocalVlm(self.name, progress)
