# Read a file from S3
# Returns the value in a .json file, a list of rows for a .csv file, and else the text.
# keywords: storage bucket object download minio aws

import csv
import hashlib
import hmac
import io
import json
import time
import urllib.error
import urllib.request
from urllib.parse import quote, urlencode

s3 = dict


def main(storage: s3, key: str):
    if not key:
        raise ValueError("Give the key of the file.")
    text = call(storage, "GET", key).decode("utf-8-sig")
    if key.lower().endswith(".json"):
        return json.loads(text)
    if key.lower().endswith(".csv"):
        return list(csv.DictReader(io.StringIO(text, newline="")))
    return text


# include: s3.py
