package superagi

import "strings"

// hostPackages are those in the host's image, with the versions that its own code is most tied to.
const hostPackages = `
ai21 aiohttp==3.8.4 aiosignal alembic amqp anyio apiclient appdirs async-timeout attrs beautifulsoup4 billiard
boto3==1.26.146 botocore bs4 celery==5.2.7 certifi cffi charset-normalizer chromadb==0.3.26 click click-didyoumean
click-plugins click-repl colorama confluent-kafka cryptography cssselect dataclasses-json defusedxml dnspython
docx2txt duckduckgo-search ebooklib email-validator exceptiongroup fake-useragent fastapi==0.95.2 fastapi-jwt-auth
fastapi-sqlalchemy feedfinder2 feedparser filelock frozenlist google-api-core google-api-python-client google-auth
google-auth-httplib2 google-auth-oauthlib google-generativeai google-search-results google-serp-api greenlet h11 halo
html2text httpcore httptools httpx==0.24.1 idna importlib-metadata importlib-resources itsdangerous jieba3k jinja2
jira jmespath joblib json5 jsonmerge jsonschema kombu llama-cpp-python llama-index==0.6.35 log-symbols loguru lxml
mako markupsafe marshmallow marshmallow-enum multidict mypy-extensions newspaper3k nltk numexpr numpy==1.24.3
oauth2client oauthlib openai==0.27.7 openapi-schema-pydantic orjson packaging parse pillow pinecone-client pre-commit
prompt-toolkit psycopg2 pycparser pydantic==1.10.8 pyjwt==1.7.1 pylint pypdf pypdf2 pyquery pyrsistent pytest
pytest-cov pytest-mock python-dateutil python-dotenv python-multipart python-pptx pytz pyyaml==6.0 qdrant-client
redis==4.5.5 regex replicate requests==2.31.0 requests-file requests-html requests-oauthlib requests-toolbelt
s3transfer safetensors sgmllib3k six slack-sdk sniffio soupsieve spinners sqlalchemy==2.0.16 starlette tenacity
termcolor tiktoken==0.4.0 tinysegmenter tldextract tqdm transformers tweepy typing-extensions==4.5.0 typing-inspect
ujson unstructured urllib3==1.26.16 uvicorn vine w3lib watchfiles wcwidth weaviate-client websockets yarl zipp pandas
langchain scipy protobuf setuptools`

// BuiltinFolders hold the host's own toolkits. One of the same name cannot be loaded.
var BuiltinFolders = strings.Fields(`
apollo code duck_duck_go email file github google_calendar google_search google_serp_search image_generation
instagram_tool jira knowledge_search resource searx slack thinking twitter webscaper`)
