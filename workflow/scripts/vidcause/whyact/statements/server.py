"""A language model behind OpenAI's chat API, as llama.cpp, vLLM, Ollama and the hosted services speak it."""

import os
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from vidcause.errors import UserError
from vidcause.whyact.statements.chat import Messages
from vidcause.whyact.statements.settings import KEY_VARIABLE, LanguageModel

MAX_TOKENS = 4096  # room for a model that thinks first
BUSY = (429, 500, 502, 503, 504)
# A slow answer is not asked for again, since the server may still be at work on it.
RETRY = Retry(4, connect=1, read=False, status_forcelist=BUSY, allowed_methods=None, backoff_factor=2)
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Server:
    def __init__(self, settings: LanguageModel) -> None:
        self.settings, self.key = settings, os.environ.get(KEY_VARIABLE, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise UserError(f"{KEY_VARIABLE} holds a line break or another character that no key has.")
        self.session = requests.Session()
        self.session.mount(str(settings.address), HTTPAdapter(max_retries=RETRY.new(raise_on_status=False)))
        # Or a proxy in the environment would take off this machine what was meant for a server on it.
        self.session.trust_env = urlsplit(str(settings.address)).hostname not in LOOPBACK
        self.session.auth = self._sign

    def _sign(self, request: Any) -> Any:
        if self.key:
            request.headers["Authorization"] = f"Bearer {self.key}"
        return request

    def __call__(self, messages: Messages, schema: dict[str, Any]) -> str:
        response = self._post(
            {
                "model": self.settings.name or "default",
                "messages": messages,
                "temperature": 0,
                "max_completion_tokens": MAX_TOKENS,
                "response_format": {
                    "type": "json_schema",
                    "json_schema": {"name": "answer", "strict": True, "schema": schema},
                },
            }
        )
        if response.status_code == 400 and "content_filter" in response.text:
            return ""
        if response.status_code != 200:
            hint = f" Check {KEY_VARIABLE}." if response.status_code in (401, 403) else ""
            raise self._fault(f"answered {response.status_code}: {self._excerpt(response)}.{hint}")
        try:
            content = response.json()["choices"][0]["message"].get("content")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._fault(f"does not speak OpenAI's chat API. It answered: {self._excerpt(response)}.") from None
        return self._without_key(content) if isinstance(content, str) else ""

    def _post(self, body: dict[str, Any]) -> requests.Response:
        address, timeout_s = f"{self.settings.address}/chat/completions", self.settings.timeout_s
        try:  # a redirect would send the transcript to a server that the user did not name
            return self.session.post(address, json=body, timeout=timeout_s, allow_redirects=False)
        except requests.Timeout:
            raise self._fault(f"gave no answer in {timeout_s:g} s. Raise whyact.language_model.timeout_s.") from None
        except requests.RequestException as error:
            raise self._fault(f"cannot be reached ({type(error).__name__}). Is it running?") from None

    def _excerpt(self, response: requests.Response) -> str:
        text = self._without_key(response.text) or str(response.reason)
        return " ".join("".join(letter if letter.isprintable() else " " for letter in text[:300]).split())

    def _without_key(self, text: str) -> str:
        """Some servers repeat a key that they reject. A stand-in such as "x" is no secret, and is in words."""
        return text.replace(self.key, "[key]") if len(self.key) > 5 else text

    def _fault(self, what: str) -> UserError:
        return UserError(f"The language model's server at {self.settings.address} {what}")
