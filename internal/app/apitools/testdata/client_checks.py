"""Checks the client of everyScheme, in client_test.go, against servers on this machine."""

import base64
import email
import gzip
import json
import os
import socket
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch
from urllib.parse import quote

import client
from client import OMIT, ApiError, Styled, request

KEY = "s3cret+key/with=signs"
JSON = {"Content-Type": "application/json"}
COLORS = "blue", ["blue", "black", "brown"], {"R": 100, "G": 200, "B": 150}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(self)
        status, headers, body = self.server.answers.pop(0) if self.server.answers else (200, JSON, {})
        if status is None:
            self.rfile.read()  # Until the client gives up.
            return
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        try:
            self.wfile.write(body)
        except OSError:
            pass

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


def start():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


api, other = start(), start()


class Checks(unittest.TestCase):
    def setUp(self):
        api.seen, api.answers, other.seen, other.answers = [], [], [], []
        client._tokens.clear()
        self.configure(API_URL=api.url + "/v1/")

    def configure(self, **values):
        change = patch.dict(os.environ, {"PETS_" + name: value for name, value in values.items()})
        change.start()
        self.addCleanup(change.stop)

    def sent(self, method="GET", route="/a", **arguments):
        request(method, route, **arguments)
        return api.seen[-1]

    def result(self, body, headers=JSON, status=200, method="GET", **arguments):
        api.answers.append((status, headers, body))
        return request(method, "/a", **arguments)

    def error(self, *answer, method="GET", route="/a", **arguments):
        api.answers += [answer] if answer else []
        with self.assertRaises(ApiError) as caught:
            request(method, route, **arguments)
        return str(caught.exception)

    # The texts are from the table of style examples in OpenAPI 3.1.1.
    def test_path_styles(self):
        for style, explode, *texts in [
            ("matrix", False, ";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"),
            ("matrix", True, ";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"),
            ("label", False, ".blue", ".blue,black,brown", ".R,100,G,200,B,150"),
            ("label", True, ".blue", ".blue.black.brown", ".R=100.G=200.B=150"),
            ("simple", False, "blue", "blue,black,brown", "R,100,G,200,B,150"),
            ("simple", True, "blue", "blue,black,brown", "R=100,G=200,B=150"),
            ("", None, "blue", "blue,black,brown", "R,100,G,200,B,150"),
        ]:
            for value, text in zip(COLORS, texts, strict=True):
                color = {"color": Styled(value, style, explode=explode)}
                sent = self.sent(route="/a/{color}", path=color, headers=color)
                self.assertEqual((sent.path, sent.headers["color"]), ("/v1/a/" + text, text))

    def test_query_and_form_styles(self):
        for style, explode, *texts in [
            ("form", False, "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"),
            ("form", True, "color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"),
            ("", None, "color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"),
            ("spaceDelimited", False, "", "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"),
            ("pipeDelimited", False, "", "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"),
            ("tabDelimited", False, "", "color=blue%09black%09brown", ""),
            ("deepObject", True, "", "", "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"),
            ("json", None, "color=%22blue%22", "color=%5B%22blue%22%2C%22black%22%2C%22brown%22%5D", ""),
        ]:
            for value, text in zip(COLORS, texts, strict=True):
                if text:
                    color = {"color": Styled(value, style, explode=explode)}
                    sent = self.sent("POST", query=color, form=color)
                    self.assertEqual((sent.path, sent.body.decode()), ("/v1/a?" + text, text))

    def test_values(self):
        query = {"a": True, "b": 3.0, "c": 0.5, "d": None, "e": Styled(None, "form"), "f": "é &", "g": 0, "h": ""}
        self.assertEqual(self.sent(query=query).path, "/v1/a?a=true&b=3&c=0.5&f=%C3%A9%20%26&g=0&h=")
        self.assertEqual(self.sent(query={"a": Styled("/:&#", allow_reserved=True)}).path, "/v1/a?a=/:%26%23")
        deep = {"i": Styled([{"p": {"q": False}, "r": None}], "deepObject")}
        self.assertEqual(self.sent(query=deep).path, "/v1/a?" + quote("i[0][p][q]") + "=false")
        self.assertEqual(self.sent(cookies={"a": "b; c=d", "e": 1}).headers["Cookie"], "a=b%3B%20c=d; e=1")
        for bad in "a\r\nX-Evil: 1", "é":
            self.assertIn("the header X takes only", self.error(headers={"X": bad}))
        self.assertIn("Nothing was sent", self.error(json=[float("nan")]))

    def test_a_path_stays_at_its_endpoint(self):
        self.assertEqual(self.sent(route="/a/{b}/c", path={"b": "x/y?z#%2e"}).path, "/v1/a/x%2Fy%3Fz%23%252e/c")
        for bad in "", ".", "..", "../b", "b\\..", None, [], Styled(".", "label"):
            self.assertIn("b cannot be empty", self.error(route="/a/{b}", path={"b": bad}))
        self.assertEqual(self.sent(route="/?Action=X", query={"a": 1}).path, "/v1/?Action=X&a=1")
        self.assertEqual(self.sent(route="/x#variant", query={"a": 1}).path, "/v1/x?a=1")
        self.configure(API_URL=api.url)
        self.assertEqual(self.sent(route="@elsewhere.test/a").path, "/@elsewhere.test/a")

    def test_a_path_parameter_that_spans_steps(self):
        self.assertEqual(self.sent(route="/{a}", path={"a": Styled("/b/c?", allow_reserved=True)}).path, "/v1/b/c%3F")
        self.assertIn("step of a path", self.error(route="/{a}", path={"a": Styled("b/../c", allow_reserved=True)}))

    def test_bodies(self):
        for arguments, kind, body in [
            ({"json": {"a": OMIT, "b": None, "c": {"d": OMIT}}}, "application/json", b'{"b":null,"c":{}}'),
            ({"json": {}}, "application/json", b"{}"),
            ({"json": False, "content_type": "application/x+json"}, "application/x+json", b"false"),
            ({"json": None}, None, b""),
            ({"json": {"a": OMIT}, "body_optional": True}, None, b""),
            ({"form": {"a": None, "b": Styled(OMIT, "json")}, "body_optional": True}, None, b""),
            ({"multipart": {"a": OMIT}, "body_optional": True}, None, b""),
            ({"content": "é"}, "text/plain; charset=utf-8", "é".encode()),
            ({"content": {"name": "a.png", "base64": "AP8="}, "content_type": "image/*"}, "image/png", b"\0\xff"),
        ]:
            for method in "POST", "GET", "DELETE":
                sent = self.sent(method, **arguments)
                self.assertEqual((sent.headers["Content-Type"], sent.body), (kind, body))
        self.assertIn("is not base64", self.error(content={"name": "a", "base64": "/etc/passwd!"}))
        self.assertIn("needs its content", self.error(multipart={"a": {"name": "/etc/passwd"}}))

    def parts(self, fields):
        sent = self.sent("POST", multipart=fields)
        message = email.message_from_bytes(f"Content-Type: {sent.headers['Content-Type']}\n\n".encode() + sent.body)
        return [
            (p.get_param("name", header="Content-Disposition"), p.get_filename(), p["Content-Type"], p.get_payload())
            for p in message.get_payload()
        ]

    def test_multipart(self):
        self.assertEqual(self.parts({"a": [1, True]}), [("a", None, None, "1"), ("a", None, None, "true")])
        files = [{"name": "a.txt", "text": "hi"}, {"name": "b", "base64": "aG8="}]
        want = [("f", "a.txt", "text/plain", "hi"), ("f", "b", "application/octet-stream", "ho")]
        self.assertEqual(self.parts({"f": files}), want)
        self.assertEqual(self.parts({"f": Styled(files[0], media_type="a/b, c/d")}), [("f", "a.txt", "a/b", "hi")])
        self.assertEqual(self.parts({"o": {"a": 1}}), [("o", None, "application/json", '{"a":1}')])
        self.assertEqual(self.parts({"o": Styled({"name": 1}, "json")})[0][2:], ("application/json", '{"name":1}'))
        self.assertEqual(self.parts({"l": Styled([1, 2], "form", explode=False)}), [("l", None, None, "1,2")])

    def test_results(self):
        self.assertEqual(self.result([1]), [1])
        self.assertEqual(self.result(gzip.compress(b"[1]"), JSON | {"Content-Encoding": "gzip"}), [1])
        self.assertEqual(self.result(b"1", {"Content-Type": "text/csv"}, accept="text/csv"), "1")
        self.assertEqual(self.result(b"Logged in"), "Logged in")
        self.assertEqual(self.result(b"", {}, 204), "The API answered 204 No Content.")
        self.assertEqual(self.result(None), "The API answered 200 OK.")
        self.assertIn("6 bytes of image/png", self.result(b"\x89PNG\0\0", {"Content-Type": "image/png"}))
        self.assertIn("web page in place of JSON: Log in", self.error(200, {}, b"<html><b>Log in</b></html>"))
        self.assertIn("web page", self.error(200, {"Content-Type": "text/html"}, b"<!-- a --><h1>Log in</h1>"))
        self.assertEqual(self.result([1], {"Content-Type": "text/html", "X-RateLimit-Total": "9"}), [1])
        self.assertEqual(self.result(b"<html>", {}, accept="text/html"), "<html>")

    def test_next_page(self):
        link = {"Link": '</a?n=5&after=b%3D>; rel="next", </a>; rel="first"', "X-Total-Count": "9"}
        paging = {"next_page": {"after": "b="}, "x-total-count": "9"}
        self.assertEqual(self.result([1], JSON | link, query={"n": 5}), {"paging": paging, "result": [1]})
        self.assertEqual(self.result([1], JSON | {"X-Next-Cursor": "c"})["paging"], {"x-next-cursor": "c"})

    def test_a_cut_keeps_the_cursor_and_says_what_is_lost(self):
        items = [{"id": n, "text": "é" * 100} for n in range(1000)]
        cut = self.result({"data": items, "meta": {"next": "c" * 900}})
        kept = len(cut["result"]["data"])
        self.assertEqual(cut["result"], {"data": items[:kept], "meta": {"next": "c" * 900}})
        self.assertIn(f"first {kept} of the 1,000 items of result.data. A next page or cursor would skip", cut["cut"])
        self.assertGreater(kept, 100)
        for body in [
            {"a": [{"b": items}, 1], "c": items, "next": "c2"},
            {str(n): n for n in range(9000)} | {"next": "c2"},
            {str(n): items[:9] for n in range(200)} | {"next": "c2"},
            {"a": '"\n' * 50_000, "next": "c2"},
            b"<a>" + b"<b/>" * 50_000 + b"<Next>c2</Next></a>",
            b"[" * 50_000 + b"c2",
        ]:
            cut = self.result(body)
            self.assertLess(len(json.dumps(cut, ensure_ascii=False)), 18_000)
            self.assertIn("c2", str(cut["result"]))
            self.assertIn("leaves out", cut["cut"])
        with patch.object(client, "MAX_DOWNLOAD", 1000):
            self.assertIn("all after the first 1,000 bytes", self.result(items)["cut"])

    def test_errors(self):
        self.configure(HEADER_KEY=KEY)
        self.assertIn("check PETS_HEADER_KEY", self.error(401, {}, b"", auth=[{"header": []}]))
        self.assertIn("Try again after 7 seconds", self.error(429, {"Retry-After": "7"}, b""))
        self.assertIn("Pets answered 400 Bad Request: no name\nCorrect", self.error(400, {}, b"no name"))
        self.assertLess(len(self.error(500, {}, b"a" * 99_999)), 2000)
        with patch.object(client, "TIMEOUT", 0.5):
            self.assertIn("may have been made", self.error(None, {}, b"", method="POST"))
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            self.configure(API_URL=f"http://127.0.0.1:{unused.getsockname()[1]}")
            self.assertIn("could not be reached", self.error(method="POST"))
        self.configure(API_URL="pets.test")
        self.assertIn("Set PETS_API_URL", self.error())

    def test_secrets_stay_out_of_errors_results_and_logs(self):
        self.configure(QUERY_KEY=KEY)
        auth = [{"query": []}]
        echo = " ".join([KEY, quote(KEY, safe=""), KEY.replace("/", r"\/").replace("+", r"\u002B")])
        with self.assertLogs("httpx", "INFO") as logs:
            self.assertIn(": *** *** ***\n", self.error(400, {}, echo.encode(), auth=auth))
            self.assertEqual(self.result(f'["{echo}"]'.encode(), auth=auth), ["*** *** ***"])
        self.assertIn("/v1/a?key=***", logs.output[0])
        self.assertNotIn("s3cret", str(logs.output))

    def test_a_key_in_the_path_or_the_body(self):
        self.configure(PATH_KEY=KEY, BODY_KEY="b")
        with self.assertLogs("httpx", "INFO") as logs:
            sent = self.sent(route="/{secret}/a", auth=[{"path": []}])
        self.assertEqual(sent.path, f"/v1/{quote(KEY, safe='')}/a")
        self.assertIn("/v1/***/a", logs.output[0])
        self.assertEqual(self.sent("POST", json={"pin": "other"}, auth=[{"body": []}]).body, b'{"pin":"b"}')
        self.assertEqual(self.sent("POST", form={"a": 1}, auth=[{"body": []}]).body, b"a=1&pin=b")

    def test_schemes(self):
        auth = [{"header": [], "query": [], "cookie": []}, {"basic": []}, {"bearer": []}]
        self.configure(QUERY_KEY="q")
        want = "set PETS_HEADER_KEY and PETS_COOKIE_KEY, or PETS_BASIC_USERNAME, or PETS_BEARER_TOKEN."
        self.assertIn(want, self.error(auth=auth))
        self.assertEqual(self.sent(auth=[*auth, {}]).path, "/v1/a")
        self.configure(BEARER_TOKEN="t\n")
        self.assertEqual(self.sent(auth=auth).headers["Authorization"], "Bearer t")
        self.configure(BASIC_USERNAME="Aladdin", BASIC_PASSWORD="open sesame")
        self.assertEqual(self.sent(auth=auth).headers["Authorization"], "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==")
        self.configure(HEADER_KEY="h", COOKIE_KEY="c=")
        sent = self.sent(auth=auth, headers={"x-key": "other"})
        self.assertEqual((sent.path, sent.headers.get_all("X-Key")), ("/v1/a?key=q", ["h"]))
        self.assertEqual((sent.headers["Cookie"], sent.headers["Authorization"]), ("session=c=", None))
        self.configure(DIGEST_USERNAME="u", DIGEST_PASSWORD="p")
        api.answers.append((401, {"WWW-Authenticate": 'Digest realm="r", nonce="n"'}, b""))
        self.assertIn('Digest username="u"', self.sent(auth=[{"digest": []}]).headers["Authorization"])

    def test_client_credentials(self):
        auth = [{"oauth": ["a", "b"]}]
        self.configure(CLIENT_ID="id", CLIENT_SECRET="hush")
        self.assertIn("set PETS_TOKEN_URL too", self.error(auth=auth))
        self.configure(TOKEN_URL=other.url + "/token")
        other.answers += [(401, {}, b"not hush")] * 2
        self.assertIn("not ***. Ask the user to check PETS_CLIENT_ID and PETS_CLIENT_SECRET", self.error(auth=auth))
        self.assertEqual(other.seen[0].headers["Authorization"], "Basic " + base64.b64encode(b"id:hush").decode())
        self.assertEqual(other.seen[0].body, b"grant_type=client_credentials&scope=a%20b")
        self.assertIn(b"&client_id=id&client_secret=hush", other.seen[1].body)
        other.answers += [(200, JSON, {"access_token": t, "expires_in": s}) for t, s in [("old", 1), ("new", "900")]]
        tokens = [self.sent(auth=auth).headers["Authorization"] for _ in range(3)]
        self.assertEqual(tokens, ["Bearer old", "Bearer new", "Bearer new"])
        self.error(401, {}, b"", auth=auth)
        self.assertIn("gave no access token", self.error(auth=auth))

    def test_other_servers(self):
        self.assertEqual(self.sent(server="/v2").path, "/v2/a")
        self.assertEqual(self.sent(server="./beta").path, "/v1/beta/a")
        self.assertIn("set PETS_UPLOADS_URL too", self.error(server="https://uploads.test"))
        self.configure(API_URL="https://pets.test/v1")
        self.assertEqual(client._address("https://uploads.test"), "https://uploads.test")
        self.configure(UPLOADS_URL=api.url)
        self.assertEqual(self.sent(server="https://uploads.test").path, "/a")

    def test_redirects(self):
        self.configure(HEADER_KEY=KEY, QUERY_KEY=KEY, COOKIE_KEY=KEY)
        auth = [{"header": [], "query": [], "cookie": []}]
        api.answers.append((307, {"Location": "/b"}, b""))
        sent = self.sent("POST", json=[1], auth=auth)
        self.assertEqual((sent.path, sent.body, sent.headers["X-Key"]), ("/b?key=" + quote(KEY, ""), b"[1]", KEY))
        away = {"Location": f"{other.url}/b?key={quote(KEY, '')}"}
        self.assertEqual(self.result(b"", away, 302, auth=auth), {})
        self.assertNotIn("s3cret", other.seen[0].path + str(other.seen[0].headers))
        self.assertIn("was not followed", self.error(307, away, b"", method="POST"))
        self.assertIn("was not followed", self.error(302, {"Location": "/b"}, b"", method="POST"))
        self.assertIn("303 See Other. See /b", self.result(b"", {"Location": "/b"}, 303, "POST"))
        self.assertEqual(len(other.seen), 1)


unittest.main()
