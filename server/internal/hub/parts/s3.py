def call(storage, method, key="", query=None, body=b"", content_type=None):
    """Makes one request, signed with AWS Signature Version 4, and returns the answer's body."""
    region = storage.get("region") or "us-east-1"
    scheme, _, host = (storage.get("endPoint") or "s3.amazonaws.com").rstrip("/").rpartition("://")
    scheme = scheme or ("http" if storage.get("useSSL") is False else "https")
    if host == "s3.amazonaws.com":
        host = f"s3.{region}.amazonaws.com"
    if storage.get("port") and ":" not in host:
        host += f":{storage['port']}"
    path = "/" + quote(key)
    if storage.get("pathStyle") or not host.endswith(".amazonaws.com") or "." in storage["bucket"]:
        path = f"/{storage['bucket']}{path}"
    else:
        host = f"{storage['bucket']}.{host}"
    search = urlencode(sorted((query or {}).items()), quote_via=quote)

    now, digest = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime()), hashlib.sha256(body).hexdigest()
    headers = {"content-type": content_type, "host": host, "x-amz-content-sha256": digest, "x-amz-date": now, "x-amz-security-token": storage.get("token")}
    headers = {name: value for name, value in headers.items() if value}
    if storage.get("accessKey"):
        names, scope = ";".join(headers), f"{now[:8]}/{region}/s3/aws4_request"
        canonical = "\n".join([method, path, search, *(f"{name}:{value}" for name, value in headers.items()), "", names, digest])
        signature = f"AWS4{storage['secretKey']}".encode()
        for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{hashlib.sha256(canonical.encode()).hexdigest()}"]:
            signature = hmac.digest(signature, part.encode(), "sha256")
        headers["authorization"] = f"AWS4-HMAC-SHA256 Credential={storage['accessKey']}/{scope}, SignedHeaders={names}, Signature={signature.hex()}"

    request = urllib.request.Request(f"{scheme}://{host}{path}?{search}".rstrip("?"), body if method == "PUT" else None, method=method)
    for name, value in headers.items():
        request.add_unredirected_header(name, value)
    try:
        with urllib.request.urlopen(request, timeout=120) as response:
            return response.read()
    except urllib.error.HTTPError as error:
        raise RuntimeError(f"The storage answered {error.code}: {error.read(500).decode(errors='replace')}") from None
