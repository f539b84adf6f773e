"""The names of the metrics. The workflow's launcher imports this module, so it loads no numerics."""

METRICS = (
    "braycurtis canberra chebyshev cityblock correlation cosine dice euclidean hamming jaccard jensenshannon "
    "mahalanobis minkowski precomputed rogerstanimoto seuclidean sokalsneath sqeuclidean"
).split()
SPARSE_METRICS = ("euclidean", "minkowski", "sqeuclidean", "cosine", "correlation", "cityblock")
BOOLEAN_METRICS = ("dice", "jaccard", "rogerstanimoto", "sokalsneath")

# SciPy's other names. Some metrics are squared or fitted to the data, which is known by the full name alone.
_OTHER_NAMES = {
    "chebyshev": "ch cheb cheby chebychev",
    "cityblock": "c cb cblock",
    "correlation": "co",
    "cosine": "cos",
    "euclidean": "e eu euclid",
    "hamming": "h ha hamm matching",
    "jaccard": "j ja jacc",
    "jensenshannon": "js",
    "mahalanobis": "mah mahal",
    "minkowski": "m mi pnorm",
    "seuclidean": "s se",
    "sqeuclidean": "sqe sqeuclid",
}
ALIASES = {alias: name for name, aliases in _OTHER_NAMES.items() for alias in aliases.split()}


def full_name(metric: str) -> str:
    return ALIASES.get(metric.lower(), metric.lower())
