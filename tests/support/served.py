"""Asks a running server."""

import contextlib
import http.client
import json
import urllib.parse


def ask(address, route, **headers):
    with contextlib.closing(
        http.client.HTTPConnection("127.0.0.1", urllib.parse.urlsplit(address).port, 30)
    ) as connection:
        connection.request("GET", route, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def get(address, route):
    status, text = ask(address, route)
    assert status == 200, text
    return json.loads(text)
