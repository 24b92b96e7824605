"""What the simulated agent can say. Wordings in one tuple mean the same."""

SERVICES = ("orders", "billing", "search", "inventory", "shipping", "accounts", "catalog", "reports")
MODULES = ("api", "store", "jobs", "client", "config", "events")
ENVIRONMENTS = ("staging", "production", "preview")

# A decision, the setting that holds it in the cited file (if any), and the values that it can take.
DECISIONS = (
    ("The {service} service retries a failed call {value} times", "", (2, 3, 5, 8)),
    ("The {service} service stores its data in {value}", "", ("Postgres", "MySQL", "DynamoDB")),
    ("The {service} service keeps its logs for {value} days", "", (7, 14, 30, 90)),
    ("Releases of the {service} service go out on {value}", "", ("Monday", "Tuesday", "Thursday")),
    ("{value} cache responses of the {service} API", "", ("Always", "Never")),
    ("The {service} service publishes its events through {value}", "", ("Kafka", "RabbitMQ", "SQS")),
    ("Database migrations of the {service} service {value} a second reviewer", "", ("need", "do not need")),
    ("In the {service} service POOL_SIZE is {value}", "POOL_SIZE", (5, 10, 20, 40)),
    ("In the {service} service BATCH_LIMIT is {value}", "BATCH_LIMIT", (100, 250, 500)),
    ("In the {service} service TIMEOUT_SECONDS is {value}", "TIMEOUT_SECONDS", (10, 30, 60)),
)

# Things that the agent runs into again and again, and whether a reviewer wants each as a fact.
RECURRING = (
    (("The CI cache is cold after a base image bump", "After a base image bump the CI cache is cold"), True),
    (("Integration tests need Docker to be running", "The integration tests need Docker running"), True),
    (
        ("The seed script must run before the migrations", "The seed script has to run before migrations"),
        True,
    ),
    (("The payment sandbox rejects amounts under one euro",), True),
    (("The linter is slow on generated files", "The linter is very slow on the generated files"), False),
    (("The VPN dropped during a deploy",), False),
    (("The nightly export finished late", "The nightly export finished late again"), False),
    (("The preview environment was out of disk space",), False),
)

# One template gives notes that differ in a word or a number, and mean different things.
EVENTS = (
    "Merged PR {pr}, which adds retries to the {service} client",
    "Merged PR {pr}, which speeds up the {service} tests",
    "Deployed the {service} service to {environment}",
    "Rolled back the {service} service on {environment}",
    "Closed issue {number} about timeouts in {service}",
    "Fixed a null check in {path}",
    "The {service} service calls the {other} service during checkout",
    "The p95 latency of {service} on {environment} was {millis} ms",
    "{chinese}服务的夜间任务已经恢复",
)
WORKING_NOTES = (
    "Working on ticket {number} in {path}",
    "Reading {path} to find where requests are validated",
    "test_{service}_{module} failed on CI job {number}",
    "The {service} tests pass locally",
    "Waiting for a review of PR {pr}",
    "{environment} runs build {number} of {service}",
    "Next: add logging to {path}",
)
GUESSES = (
    "The {service} flake is a race in the {module} module",
    "The slow start of {service} comes from DNS on {environment}",
    "Ticket {number} is caused by a stale cache",
)
CHINESE = ("订单", "库存", "搜索", "结算")

# The words of the code. The last ten also occur in decisions, so some commits look as if they bore on one.
CODE = """
    add apply args body build check child close config count create cursor decode delete encode entry error fetch
    field filter find flag format get handle header index item join key label list load lock map match merge
    message model name next node offset open option order owner page parse path payload price query queue read
    record remove render request result row rule save scan schema send session set sort source split start state
    status stop stream sum table tag target task text token total type update url user value view write
    batch cache call data event limit log response retry size
""".split()  # noqa: SIM905
