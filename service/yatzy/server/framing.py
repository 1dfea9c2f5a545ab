"""gunicorn's reading of HTTP, with limits on what is cheap to send and costly to parse."""

from typing import Any

from gunicorn.http import message
from gunicorn.http.body import ChunkedReader
from gunicorn.http.errors import LimitRequestHeaders

from yatzy.api.gate import let_others_run
from yatzy.errors import Code, Refusal

MAX_HEADER_BYTES = 32 * 1024
MAX_LIST_ITEMS = 256  # in all the headers that are parsed item by item
MAX_CHUNKS = 4096
_LISTS = {"ACCEPT-ENCODING", "IF-MATCH", "IF-NONE-MATCH", "ACCESS-CONTROL-REQUEST-HEADERS"}
_CHUNKS_AT_A_TIME = 128


class _Chunks(ChunkedReader):  # type: ignore[misc]
    _count = 0

    def parse_chunk_size(self, unreader: Any, data: bytes | None = None) -> Any:
        if self._count > MAX_CHUNKS:  # one more size, of 0, ends a body
            raise Refusal(Code.TOO_LARGE, f"A body comes in at most {MAX_CHUNKS:,} chunks. Send larger ones.")
        self._count += 1
        if not self._count % _CHUNKS_AT_A_TIME:
            let_others_run()
        return super().parse_chunk_size(unreader, data)


class Request(message.Request):  # type: ignore[misc]
    def parse(self, unreader: Any) -> Any:
        self.max_buffer_headers = MAX_HEADER_BYTES + unreader.mxchunk  # the last read may reach into the body
        rest = super().parse(unreader)
        lists = "".join([value for name, value in self.headers if name in _LISTS])
        if lists.count(",") + lists.count(";") > MAX_LIST_ITEMS:
            raise LimitRequestHeaders("too many items")
        return rest

    def set_body_reader(self) -> None:
        super().set_body_reader()
        if isinstance(self.body.reader, ChunkedReader):
            self.body.reader = _Chunks(self, self.unreader)

    def should_close(self) -> bool:
        """After a body that was late or malformed, nobody knows where the next request starts."""
        return self.body.failed or super().should_close()  # type: ignore[no-any-return]
