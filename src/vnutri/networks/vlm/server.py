"""A model behind OpenAI's chat protocol, as Ollama, llama.cpp and LM Studio serve it."""

import base64
import json
import os
import re
import time
from typing import TYPE_CHECKING, Any

import httpx2

from vnutri.common.errors import InputError, ModelError

if TYPE_CHECKING:
    from PIL import Image

KEY_VARIABLE = "VNUTRI_VLM_KEY"
_CONNECT_S, _MOST_REPLY_BYTES, _QUOTED_CHARS = 10.0, 1_000_000, 200
# A small model may repeat itself until it is stopped. One that thinks first needs far more.
_USUAL_TOKENS, _THINKING_TOKENS = 120, 4000


def chat_address(address: str) -> httpx2.URL:
    """From a bare host, the root of the API, or the whole address."""
    try:
        url = httpx2.URL(address)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise InputError("--vlm is not the address of a server, such as http://localhost:11434")
    root = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return url.copy_with(path=f"{root}/chat/completions")


class ServedVlm:
    def __init__(self, address: str, model: str, timeout_s: float) -> None:
        self.url, self.model, self.timeout_s = chat_address(address), model, timeout_s

    def ask(self, picture: Image.Image, question: str) -> str:
        from vnutri.media.frame import to_jpeg

        image = f"data:image/jpeg;base64,{base64.b64encode(to_jpeg(picture, 90)).decode()}"
        content = [
            {"type": "image_url", "image_url": {"url": image}},
            {"type": "text", "text": question},
        ]
        return self._answer(content, _USUAL_TOKENS) or self._answer(content, _THINKING_TOKENS)

    def _answer(self, content: object, most_tokens: int) -> str:
        status, body = self._post(
            {
                "model": self.model,
                "messages": [{"role": "user", "content": content}],
                "temperature": 0,
                "max_tokens": most_tokens,
            }
        )
        if status != httpx2.codes.OK:
            hint = f"; put its key in {KEY_VARIABLE}" * (status in (401, 403))
            raise self._failed(f"it answered with status {status}: {_quoted(body)}{hint}")
        try:
            choice = json.loads(body)["choices"][0]
            answer = choice["message"].get("content")
            if answer is None and choice.get("finish_reason") == "length":
                return ""
            if isinstance(answer, list):
                answer = "\n".join(part.get("text", "") for part in answer)
            return re.sub(r"(?s)<think>.*?(</think>|$)", "", answer).strip()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise self._failed(f"its reply holds no chat answer: {_quoted(body)}") from error

    def _post(self, request: dict[str, Any]) -> tuple[int, bytes]:
        """Neither a proxy nor a redirect is followed: pictures go to the named host alone."""
        key, body = os.environ.get(KEY_VARIABLE, "").strip(), b""
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds characters that no key has")
        deadline = time.monotonic() + self.timeout_s
        try:
            with httpx2.stream(
                "POST",
                self.url,
                json=request,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=httpx2.Timeout(self.timeout_s, connect=min(self.timeout_s, _CONNECT_S)),
                follow_redirects=False,
                trust_env=False,
            ) as reply:
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > _MOST_REPLY_BYTES:
                        raise self._failed("its reply is past the limit of 1 MB")
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("the reply trickles")
                return reply.status_code, body
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise self._failed(f"no connection ({error}); is the server running?") from error
        except httpx2.TimeoutException as error:
            late = f"no answer within {self.timeout_s:g} s; --vlm-timeout allows longer"
            raise self._failed(late) from error
        except httpx2.HTTPError as error:
            raise self._failed(f"the reply broke off ({error})") from error

    def _failed(self, cause: str) -> ModelError:
        return ModelError(f"{self.model} at {self.url.netloc.decode()}: {cause}")


def _quoted(body: bytes) -> str:
    return repr(" ".join(body.decode(errors="replace").split())[:_QUOTED_CHARS])
