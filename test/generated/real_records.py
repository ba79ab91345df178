"""Hooks for schemathesis. Random names find nothing, so its values are laid over a request that succeeds."""

import os
import random
from collections import Counter

import requests
import schemathesis

# The share of generated values that a route's requests keep, in turn.
SHARES = [0, 1, 0.2, 0.5, 0.2]
calls = Counter()


def operation_id(case):
    return case.operation.definition.raw["operationId"]


@schemathesis.serializer("application/x-ndjson")
def as_bytes(context, value):
    return str(value).encode(errors="replace")


@schemathesis.hook
def before_call(context, case, kwargs):
    operation = operation_id(case)
    share = SHARES[calls[operation] % len(SHARES)]
    dice = random.Random(f"{os.environ['FUZZ_SEED']} {operation} {calls[operation]}")
    calls[operation] += 1

    def mixed(fitting, generated):
        kept = {name: value for name, value in (generated or {}).items() if dice.random() < share}
        return {**fitting, **kept}

    # A webhook is called, so it may only have the URL of the test's own receiver.
    takes_url = operation in ("createWebhook", "updateWebhook")
    if share < 1 or takes_url:
        reply = requests.get(f"{os.environ['FITTING_REQUESTS_URL']}/{operation}", timeout=120)
        assert reply.ok, reply.text
        fitting = reply.json()
        # The path stays real, or nothing would get past "not found".
        case.path_parameters = fitting["path"]
        case.query = mixed(fitting["query"], case.query)
        case.headers = mixed(fitting["header"], case.headers)
        if isinstance(fitting.get("body"), dict) and isinstance(case.body, dict):
            case.body = mixed(fitting["body"], case.body)
        elif "body" in fitting and dice.random() >= share:
            case.body, case.media_type = fitting["body"], fitting["type"]
        if takes_url and isinstance(case.body, dict):
            case.body["url"] = fitting["body"]["url"]

    # Waiting for work, or for a quota, would take up the run.
    for values in (case.query, case.body):
        if isinstance(values, dict) and "waitSeconds" in values:
            values["waitSeconds"] = 0


@schemathesis.hook
def after_call(context, case, response):
    with open("statuses.txt", "a") as statuses:
        print(operation_id(case), response.status_code, file=statuses)
