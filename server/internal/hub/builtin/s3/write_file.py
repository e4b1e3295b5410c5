# Write a file to S3
# Text is written as it is, a list of rows as CSV if key ends in .csv, and anything else as JSON.
# It replaces a file that is there. Returns {key, size}.
# keywords: storage bucket object upload save store minio aws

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


def main(storage: s3, key: str, content):
    if not key:
        raise ValueError("Give the key of the file.")
    if isinstance(content, str):
        text, content_type = content, "text/plain"
    elif key.lower().endswith(".csv"):
        table = io.StringIO()
        writer = csv.DictWriter(table, list({name: None for row in content for name in row}))
        writer.writeheader()
        writer.writerows(content)
        text, content_type = table.getvalue(), "text/csv"
    else:
        text, content_type = json.dumps(content, ensure_ascii=False), "application/json"
    body = text.encode()
    call(storage, "PUT", key, body=body, content_type=f"{content_type}; charset=utf-8")
    return {"key": key, "size": len(body)}


# include: s3.py
