import pytest

from trout_nb.source.frameworks.middleware import covers

PAGES = {
    f"app/{path}page.tsx": "export default () => <p />;"
    for path in ("", "login/", "help/", "team/", "team/[id]/")
}
TEAM = "/team /team/:id"
AWAY = 'return NextResponse.redirect(new URL("/login", request.url));'
EVERY_PATH = r"""export const config = { matcher: ["/((?!_next/static|.*\\.(?:svg|png)$).*)"] };"""


@pytest.fixture
def guarded(next_app):
    def guarded(files):
        return " ".join(one.route for one in next_app(PAGES | files).screens if one.guard == "middleware")

    return guarded


@pytest.mark.parametrize(
    ("body", "routes"),
    [
        (f'if (!user && path !== "/" && !path.startsWith("/help")) {{ {AWAY} }}', TEAM),
        (f'if (request.nextUrl.pathname.startsWith("/team")) {{ if (error || !data.user) {AWAY} }}', TEAM),
        (f'const open = ["/", "/help"].includes(path); if (open) return next(); if (!session) {AWAY}', TEAM),
        (f"if (CLOSED.some((one) => path === one || path.startsWith(`${{one}}/`)) && !user) {AWAY}", TEAM),
        (f"try {{ if (!isOpen(path) && !token) {AWAY} }} catch {{}}", f"/help {TEAM}"),
        (
            f'if (!new Set(["/", "/team"]).has(path)) {{ if (user) return next(); else {AWAY} }}',
            "/help /team/:id",
        ),
        ("await refresh(); return next();", ""),
        (f'if (path === "/help") {AWAY}', ""),
        (f'if (user && path === "/") {AWAY}', ""),
        (f"if (!user && decide(path)) {AWAY}", ""),
        (f"if (/^.help/.test(path)) return next(); if (!user) {AWAY}", ""),
        ("const a = check(request); const b = check(request); const c = check(request);", ""),
        ("return check(request);", ""),
    ],
)
def test_a_path_is_guarded_where_only_a_visitor_is_turned_away(guarded, body, routes):
    files = {
        "middleware.ts": 'import { check } from "./lib/check";'
        f"export async function middleware(request) {{ return await check(request); }} {EVERY_PATH}",
        "lib/paths.ts": 'export const CLOSED = ["/team"]; export function isOpen(to) { return to === "/"; }',
        "lib/check.ts": 'import { CLOSED, isOpen } from "./paths";'
        f"export async function check(request) {{ const path = request.nextUrl.pathname; {body} }}",
    }
    assert guarded(files) == routes


@pytest.mark.parametrize(
    "files",
    [
        {
            "src/middleware.ts": """
                import { clerkMiddleware, createRouteMatcher } from "@clerk/nextjs/server";
                const isOpen = createRouteMatcher(["/", "/help(.*)"]);
                export default clerkMiddleware(async (auth, req) => { if (!isOpen(req)) await auth.protect(); });
            """
        },
        {
            "middleware.js": """
                export { default } from "next-auth/middleware";
                export const config = { matcher: "/team/:path*" };
            """
        },
        {
            "proxy.ts": 'export { auth as proxy } from "./auth";',
            "auth.ts": """
                import NextAuth from "next-auth";
                export const { auth } = NextAuth({ callbacks: { authorized({ auth, request: { nextUrl } }) {
                  if (nextUrl.pathname.startsWith("/team")) return !!auth?.user;
                  return true;
                } } });
            """,
        },
    ],
    ids=["Clerk", "NextAuth 4", "NextAuth 5"],
)
def test_the_middleware_of_a_sign_in_provider_guards_what_it_is_told_to(guarded, files):
    assert guarded(files) == TEAM


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("/team/:path*", "/team", "/teams"),
        ("/team/:path+", "/team/1/edit", "/team"),
        ("/(team|help)(.*)", "/help/me", "/"),
        ("/((?!api|help|$).*)", "/team", "/"),
        ("/((?!api|help).*)", "/", "/help/me"),
        ("/team", "/team", "/team/1"),
    ],
)
def test_a_matcher_covers_its_paths(pattern, inside, outside):
    assert covers(pattern, inside)
    assert not covers(pattern, outside)
