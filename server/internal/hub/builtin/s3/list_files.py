# List the files in an S3 bucket
# Returns a list of {key, size, modified}, for the objects whose key starts with prefix.
# keywords: storage objects minio aws

import hashlib
import hmac
import time
import urllib.error
import urllib.request
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

s3 = dict


def main(storage: s3, prefix: str = ""):
    files, query = [], {"list-type": "2", "prefix": prefix}
    while True:
        page = ElementTree.fromstring(call(storage, "GET", query=query))
        for found in page.findall("{*}Contents"):
            files.append({"key": found.findtext("{*}Key"), "size": int(found.findtext("{*}Size")), "modified": found.findtext("{*}LastModified")})
        if page.findtext("{*}IsTruncated") != "true":
            return files
        query["continuation-token"] = page.findtext("{*}NextContinuationToken")


# include: s3.py
