"""The packages whose calls are known. A name stands for its subpaths too, and `*` for anything."""

import re
from dataclasses import dataclass
from fnmatch import translate
from functools import cache


@dataclass(frozen=True)
class Client:
    """A package that reaches outside the process. The patterns are of its functions' and methods' names.

    One that `opens` gives a client, a transaction or the like. Whatever matches no pattern is in doubt.
    """

    packages: str
    effect: str
    writes: str
    reads: str = r"(?:get|list|retrieve|find|search|count)\w*"
    opens: str = r"|default|create(?:Client|Pool|Connection)|connect|init\w*"
    takes_sql: bool = False


_DATABASE = "writes to the database"
_CHANGES = r"(?:create|insert|update|upsert|delete|remove|replace)"

CLIENTS = (
    Client(
        "next/cache",
        "clears a cache",
        r"revalidate\w*|updateTag|(?:unstable_)?expire\w*",
        r"(?:unstable_)?(?:noStore|cacheTag|cacheLife)|refresh",
    ),
    Client(
        "@prisma/client .prisma/client *generated/prisma",
        _DATABASE,
        rf"{_CHANGES}(?:Many\w*)?",
        r"find\w+|count|aggregate|groupBy|validator|join|\$(?:connect|disconnect|on)",
        r"\$(?:transaction|extends|use)",
        takes_sql=True,
    ),
    Client(
        "drizzle-orm kysely knex",
        _DATABASE,
        rf"{_CHANGES}(?:Into|Table|From)?|del|truncate|increment|decrement|migrate|refreshMaterializedView",
        r"select\w*|find(?:Many|First)|\$?count\w*|\$?with|where\w*|first|from|eq|ne|gte?|lte?|and|or|not\w*|asc|desc"
        r"|i?like|inArray|is(?:Not)?Null|between|exists|sum|avg|min|max|alias|array\w+|getTableColumns",
        r"|default|drizzle|knex|transaction|batch|\w+(?:Table|Enum|Schema)",
        takes_sql=True,
    ),
    Client(
        "pg postgres mysql2 better-sqlite3 @vercel/postgres @neondatabase/serverless @libsql/client",
        _DATABASE,
        "copyFrom",
        "end|release|on|close",
        r"default|neon|create(?:Client|Pool|Connection)|connect|getConnection|begin|transaction",
        takes_sql=True,
    ),
    Client(
        "mongodb mongoose",
        _DATABASE,
        rf"{_CHANGES}(?:One|Many)?|find\w+And\w+|save|bulkWrite|drop\w*",
        r"find(?:One|ById)?|count\w*|estimatedDocumentCount|distinct|exists|isValid\w*|close",
        r"connect|db|collection|model",
    ),
    Client(
        "firebase firebase-admin",
        _DATABASE,
        rf"{_CHANGES}\w*|(?:add|set)(?:Doc)?|commit|upload\w*",
        r"get(?:Docs?|User\w*|DownloadURL|CountFromServer)?|verify\w+|query|where|orderBy|limit|cert",
        r"initializeApp|get(?:Apps?|Auth|Firestore|Storage)|auth|firestore|collection|doc|ref",
    ),
    Client(
        "redis ioredis @upstash/redis @vercel/kv",
        "writes to Redis",
        r"[hm]?set\w*|h?del|getdel|unlink|h?(?:incr|decr)\w*|[lr](?:push|pop)|[sz](?:add|rem|incrby)|expire"
        r"|flush\w+|publish",
        r"h?m?get|hgetall|exists|keys|scan|ttl|l(?:range|len)|[sz](?:members|range|card|score|ismember)|ping|on",
        r"createClient|connect|fromEnv|pipeline|multi",
    ),
    Client(
        "resend nodemailer postmark mailgun.js @sendgrid/mail @emailjs/*",
        "sends mail",
        r"send\w*|create",
        opens=r"createTransport|setApiKey|client",
    ),
    Client("twilio web-push", "sends a message", r"create|send\w*", opens="|default|setVapidDetails"),
    Client(
        "stripe",
        "changes something at Stripe",
        r"create\w*|update\w*|del|cancel|capture|confirm|pay|attach|detach|resume|expire|void\w+|send\w+",
        r"(?:list|retrieve|search|constructEvent|autoPaging)\w*|createFetchHttpClient",
    ),
    Client("@vercel/blob", "changes a stored file", "put|del|copy", "list|head|getDownloadUrl"),
    Client(
        "fs fs-extra",
        "changes a file",
        r"(?:write|append|unlink|rm|mkdir|rename|copy|remove|truncate|createWrite|output)\w*",
        r"(?:read|exists|l?stat|access|createRead|realpath|pathExists)\w*",
    ),
    Client(
        "next-auth @auth/* @clerk/* @auth0/* @kinde-oss/* @workos-inc/* better-auth",
        "changes an account or a session",
        rf"sign(?:In|Out|Up)\w*|handle(?:Auth|Log\w+|Callback)|GET|(?:{_CHANGES}|ban|revoke)(?:User|Session|Org|Inv)\w*",
        r"auth|currentUser|(?:get|list|is|has|redirectTo|with)\w*|protect|unstable_getServerSession|decode",
        r"clerkClient|createClerkClient|betterAuth",
    ),
    Client(
        "@apollo/* urql @urql/* @sanity/client next-sanity contentful",
        "sends a mutation",
        rf"mutat(?:e|ion)|{_CHANGES}(?:OrReplace|IfNotExists)?|patch",
        r"query|fetch|get(?!Client)\w*|gql|groq|defineQuery|sanityFetch",
        r"createClient|getClient|register\w+|withConfig|defineLive",
    ),
)

_HTTP = "axios ky got node-fetch cross-fetch isomorphic-unfetch ofetch undici"

# These compute, format, render or log, and reach nothing that the app's users own.
_INERT = """
    react react-dom next server-only react-router react-router-dom @react-router/* @remix-run/* @tanstack/*
    next-intl use-intl next-themes next-i18next i18next* react-i18next next-international @formatjs/* negotiator
    accept-language nuqs next-safe-action zsa next-seo geist @next/* @vercel/og @vercel/edge-config @t3-oss/*
    clsx classnames class-variance-authority tailwind-merge tailwind-variants styled-components @emotion/*
    @radix-ui/* radix-ui @headlessui/* @heroui/* @nextui-org/* @mui/* @mantine/* @chakra-ui/* antd lucide-react
    react-icons @heroicons/* @tabler/* framer-motion motion sonner zustand jotai
    zod yup joi valibot superstruct validator drizzle-zod superjson qs query-string cookie dotenv
    date-fns date-fns-tz @date-fns/* dayjs moment moment-timezone luxon ms pretty-bytes pretty-ms numeral
    currency.js decimal.js big.js bignumber.js lodash lodash-es lodash.* ramda remeda radash es-toolkit immer
    deepmerge ts-pattern neverthrow tiny-invariant p-limit p-retry p-map lru-cache fuse.js semver pluralize
    uuid nanoid @paralleldrive/cuid2 slugify github-slugger change-case libphonenumber-js ua-parser-js
    jose jsonwebtoken jwt-decode bcrypt bcryptjs crypto-js
    marked markdown-it gray-matter reading-time remark* rehype* unified unist-* mdast-* hast-* next-mdx-remote
    react-markdown shiki highlight.js prismjs sanitize-html dompurify isomorphic-dompurify xss he cheerio
    html-react-parser @tiptap/* js-yaml yaml papaparse csv-* fast-xml-parser xml2js rss feed qrcode mime mime-types
    @faker-js/* jszip xlsx
    exceljs jspdf* pdf-lib @react-pdf/* @react-email/* sharp plaiceholder glob fast-glob globby graphql graphql-tag
    pino winston consola debug chalk @sentry/* @opentelemetry/*
    assert async_hooks buffer crypto events os path perf_hooks process querystring stream timers url util zlib
    std @std/*
"""

GLOBALS = frozenset(
    """AbortController AbortSignal Array ArrayBuffer BigInt Blob Boolean Buffer DataView Date File Float32Array
    FormData Function Headers Intl JSON Math Number Object Promise ReadableStream RegExp Response String Symbol
    TextDecoder TextEncoder TransformStream URL URLSearchParams Uint8Array WeakMap WeakSet atob btoa clearInterval
    clearTimeout console crypto decodeURI decodeURIComponent document encodeURIComponent isFinite isNaN localStorage
    parseFloat parseInt performance process queueMicrotask sessionStorage setImmediate setInterval setTimeout
    window""".split()  # noqa: SIM905
)


@cache
def client_of(package: str) -> Client | None:
    return next((client for client in CLIENTS if _lists(client.packages, package)), None)


def is_http(package: str) -> bool:
    return _lists(_HTTP, package)


def is_inert(package: str) -> bool:
    return _lists(_INERT, package)


def _lists(names: str, package: str) -> bool:
    return bool(_pattern(names).match(package))


@cache
def _pattern(names: str) -> re.Pattern[str]:
    return re.compile("|".join(translate(one) for name in names.split() for one in (name, f"{name}/*")))
