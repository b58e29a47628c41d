package pydeps

import (
	"slices"
	"strings"
	"sync"
)

// table reads rows of the form key=a,b on first use.
func table(rows string) func() map[string][]string {
	return sync.OnceValue(func() map[string][]string {
		all := map[string][]string{}
		for row := range strings.FieldsSeq(rows) {
			key, values, _ := strings.Cut(row, "=")
			all[key] = strings.FieldsFunc(values, func(r rune) bool { return r == ',' })
		}
		return all
	})
}

// packagesByModule has the modules whose package has a different name. The usual package comes first.
var packagesByModule = table(`
	yaml=pyyaml bs4=beautifulsoup4,bs4 dotenv=python-dotenv PIL=pillow sklearn=scikit-learn skimage=scikit-image
	cv2=opencv-python,opencv-python-headless,opencv-contrib-python dateutil=python-dateutil jwt=pyjwt docx=python-docx
	pptx=python-pptx fitz=pymupdf Crypto=pycryptodome,pycrypto Cryptodome=pycryptodomex OpenSSL=pyopenssl
	serial=pyserial usb=pyusb magic=python-magic git=gitpython github=pygithub gitlab=python-gitlab MySQLdb=mysqlclient
	mysql=mysql-connector-python bson=pymongo gridfs=pymongo psycopg2=psycopg2-binary attr=attrs dns=dnspython zmq=pyzmq
	nacl=pynacl socks=pysocks jose=python-jose multipart=python-multipart googleapiclient=google-api-python-client
	apiclient=google-api-python-client googlesearch=googlesearch-python,google grpc=grpcio serpapi=google-search-results
	newspaper=newspaper3k,newspaper4k telegram=python-telegram-bot telebot=pytelegrambotapi discord=discord-py
	slack=slack-sdk,slackclient whois=python-whois websocket=websocket-client faiss=faiss-cpu,faiss-gpu
	pkg_resources=setuptools mpl_toolkits=matplotlib pylab=matplotlib Bio=biopython Levenshtein=levenshtein
	speech_recognition=speechrecognition whisper=openai-whisper win32api=pywin32 win32com=pywin32 win32con=pywin32
	pythoncom=pywin32 wx=wxpython gi=pygobject yt_dlp=yt-dlp kafka=kafka-python pdfminer=pdfminer-six
	readability=readability-lxml slugify=python-slugify frontmatter=python-frontmatter decouple=python-decouple
	markdown_it=markdown-it-py mem0=mem0ai autogen=pyautogen,ag2 agents=openai-agents llama_cpp=llama-cpp-python
	odf=odfpy pydantic_core=pydantic annotated_types=pydantic imblearn=imbalanced-learn osgeo=gdal ee=earthengine-api
	pywt=pywavelets shapefile=pyshp skopt=scikit-optimize superagi=superagi-tools crewai_tools=crewai-tools
	pydantic_ai=pydantic-ai-slim,pydantic-ai strands=strands-agents strands_tools=strands-agents-tools
	workflows=llama-index-workflows llama_index.core=llama-index-core,llama-index google.oauth2=google-auth
	google.protobuf=protobuf opentelemetry=opentelemetry-api`)

// Root gives the part of a module's dotted name that one package provides. That is the first part, except in the
// namespaces that many packages share.
func Root(module string) string {
	parts := strings.Split(module, ".")
	depth := 1
	switch {
	case strings.HasPrefix(module+".", "llama_index.core."):
		depth = 2
	case parts[0] == "llama_index", strings.HasPrefix(module, "google.cloud."):
		depth = 3
	case parts[0] == "google":
		depth = 2
	}
	return strings.Join(parts[:min(depth, len(parts))], ".")
}

// PackageFor names the package that usually gives a module.
func PackageFor(module string) string {
	if packages := packagesByModule()[module]; packages != nil {
		return packages[0]
	}
	if strings.Contains(module, ".") {
		return Name(module)
	}
	return module
}

// PackagesOf lists the names by which a top-level module's package may be known.
func PackagesOf(module string) []string {
	return append([]string{Name(module)}, packagesByModule()[module]...)
}

// Gives reports whether a package provides a module. A package that we do not know is taken to do so if its name is
// the module's with a prefix or a suffix, as in pymongo or notion-client.
func Gives(name, module string) bool {
	plain := Name(module)
	if name == plain || slices.Contains(packagesByModule()[module], name) {
		return true
	}
	if _, known := dependenciesOf()[name]; known {
		return false
	}
	return strings.ReplaceAll(name, "-", "") == strings.ReplaceAll(plain, "-", "") ||
		name == "py"+plain || name == plain+"py" || name == "python-"+plain ||
		strings.HasPrefix(name, plain+"-") || strings.HasSuffix(name, "-"+plain) && !strings.HasPrefix(name, "types-")
}

// dependenciesOf has all the dependencies of some common packages, indirect ones included.
var dependenciesOf = table(`
	requests=urllib3,certifi,idna,charset-normalizer httpx=httpcore,h11,anyio,sniffio,certifi,idna,typing-extensions
	aiohttp=yarl,multidict,attrs,aiosignal,frozenlist,idna,async-timeout,typing-extensions urllib3= certifi= idna=
	charset-normalizer= pydantic=pydantic-core,annotated-types,typing-extensions,typing-inspection typing-extensions=
	pyyaml= python-dotenv= pillow= numpy= beautifulsoup4=soupsieve,typing-extensions lxml= pytz= six=
	python-dateutil=six tenacity= tqdm=colorama aiofiles= markdown= jinja2=markupsafe
	pandas=numpy,python-dateutil,pytz,tzdata,six feedparser=sgmllib3k superagi-tools=pydantic,pyyaml,typing-extensions
	pytest=pluggy,iniconfig,packaging,pygments pytest-mock=pytest,pluggy,iniconfig,packaging,pygments`)

// MayBring reports whether installing a requirement could install a module as well.
func (r Requirement) MayBring(module string) bool {
	brought, known := dependenciesOf()[r.Name()]
	hasExtras := strings.Contains(r.Text, "[")
	return !known || hasExtras || slices.ContainsFunc(brought, func(name string) bool { return Gives(name, module) })
}

// companions are the parts that a family of packages is split into, and that its users import without listing.
var companions = table(`boto3=botocore langchain=langchain-core langgraph=langchain-core
	langchain-community=langchain-core langchain-openai=langchain-core,openai fastapi=starlette,pydantic
	python-docx=lxml python-pptx=lxml pydantic-ai=pydantic,httpx,openai,anthropic,mcp pydantic-ai-slim=pydantic
	openai-agents=openai,pydantic,mcp,requests google-adk=google-genai,google-auth,pydantic,fastapi,python-dotenv
	claude-agent-sdk=mcp,anyio,pydantic strands-agents=boto3,botocore,mcp,pydantic strands-agents-tools=strands-agents
	llama-index=llama-index-core,llama-index-llms-openai,llama-index-embeddings-openai,openai,pydantic
	llama-index-core=llama-index-workflows,pydantic smolagents=huggingface-hub,requests,pillow,python-dotenv`)

// Brings reports whether installing a requirement is known to install a module as well.
func (r Requirement) Brings(module string) bool {
	gives := func(name string) bool { return Gives(name, module) }
	return slices.ContainsFunc(slices.Concat(dependenciesOf()[r.Name()], companions()[r.Name()]), gives)
}

// IsWellKnown reports whether we know which package gives a module, or which modules a package of that name gives.
func IsWellKnown(name string) bool {
	_, isPackage := dependenciesOf()[Name(name)]
	return isPackage || packagesByModule()[name] != nil
}
