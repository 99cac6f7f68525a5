// The gateway in front of Supabase Lite, which would answer other paths with 200 and HTML.
export function serveSupabase(request, database) {
  if (request.method === "OPTIONS") return new Response(null, { status: 204 });
  if (/^\/(rest|auth|storage)\/v1\//.test(new URL(request.url).pathname)) return database.fetch(request);
  return Response.json({ message: "No route matched" }, { status: 404 });
}

export function withCors(request, response) {
  const headers = new Headers(response.headers);
  headers.set("access-control-allow-origin", "*");
  headers.set("access-control-expose-headers", "content-range, x-supabase-api-version");
  if (request.method === "OPTIONS") {
    headers.set("access-control-allow-methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
    headers.set("access-control-allow-headers", request.headers.get("access-control-request-headers") ?? "*");
    headers.set("access-control-max-age", "3600");
  }
  return new Response(response.body, { status: response.status, headers });
}
