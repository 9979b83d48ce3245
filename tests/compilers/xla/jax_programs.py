"""JAX programs, each a function and its arguments. Run with a name, it compiles that one."""

import sys

import jax
import jax.numpy as jnp
import numpy as np


def gpt2(layers=4, width=128, heads=4, tokens=64, vocabulary=512):
    """A training step of a small GPT-2."""
    random = np.random.default_rng(0)

    def dense(rows, columns):
        weights = random.normal(0, 0.02, (rows, columns)).astype(np.float32)
        return weights, np.zeros(columns, np.float32)

    def scales():
        return np.ones(width, np.float32), np.zeros(width, np.float32)

    def norm(x, gain, bias):
        centred = x - x.mean(-1, keepdims=True)
        return gain * centred * jax.lax.rsqrt((centred**2).mean(-1, keepdims=True) + 1e-5) + bias

    def linear(x, weights, bias):
        return x @ weights + bias

    def attention(x, block):
        parts = jnp.split(linear(x, *block["qkv"]), 3, -1)
        q, k, v = (each.reshape(tokens, heads, -1).swapaxes(0, 1) for each in parts)
        scores = q @ k.swapaxes(1, 2) / (width // heads) ** 0.5
        weights = jax.nn.softmax(jnp.where(jnp.tri(tokens, dtype=bool), scores, -1e9))
        return linear((weights @ v).swapaxes(0, 1).reshape(tokens, width), *block["out"])

    def loss(model, text):
        x = model["words"][text[:-1]] + model["places"]
        for block in model["blocks"]:
            x += attention(norm(x, *block["norm1"]), block)
            hidden = jax.nn.gelu(linear(norm(x, *block["norm2"]), *block["up"]))
            x += linear(hidden, *block["down"])
        logits = jax.nn.log_softmax(norm(x, *model["norm"]) @ model["words"].T)
        return -jnp.take_along_axis(logits, text[1:, None], 1).mean()

    def train_step(model, text):
        value, slopes = jax.value_and_grad(loss)(model, text)
        return value, jax.tree.map(lambda weight, slope: weight - 0.1 * slope, model, slopes)

    sizes = {"qkv": (1, 3), "out": (1, 1), "up": (1, 4), "down": (4, 1)}
    blocks = [
        {name: dense(rows * width, columns * width) for name, (rows, columns) in sizes.items()}
        | {"norm1": scales(), "norm2": scales()}
        for _ in range(layers)
    ]
    words, places = dense(vocabulary, width)[0], dense(tokens, width)[0]
    model = {"words": words, "places": places, "blocks": blocks, "norm": scales()}
    return train_step, (model, random.integers(0, vocabulary, tokens + 1, np.int32))


def decoder():
    """A loop that fills a cache, which is not donated and so has to be copied."""

    def decode(cache, weights, token):
        def step(position, state):
            cache, token = state
            token = jnp.tanh(token @ weights)
            return cache.at[position].set(token), token

        return jax.lax.fori_loop(0, 8, step, (cache, token))

    shapes = (8, 32), (32, 32), (4, 32)
    cache, weights, token = (np.full(shape, 0.01, np.float32) for shape in shapes)
    return decode, (np.stack([cache] * 4, 1), weights, token)


def medley():
    """Branches, nested loops, sorting, a convolution, a library call and random numbers."""

    def mixed(x, image, seed):
        noise = jax.random.normal(jax.random.key(seed), x.shape)
        x = jax.lax.cond(x.sum() > 0, lambda: x @ x + noise, lambda: jnp.sort(x, 0))
        x = jax.lax.switch(seed, [jnp.sin, jnp.cos, jnp.transpose], x)

        def row(carry, line):
            carry = jax.lax.while_loop(lambda c: c.sum() < 9, lambda c: c @ x + 1, carry + line)
            return carry / 9, jnp.argmax(carry)

        last, best = jax.lax.scan(row, x[0], x)
        edges = jax.lax.conv(image, jnp.arange(18.0).reshape(1, 2, 3, 3), (1, 1), "SAME")
        root = jnp.linalg.cholesky(x @ x.T + jnp.eye(64))
        return last, best, edges.astype(jnp.bfloat16), root, jax.lax.top_k(x, 2), x.cumsum(1), image

    return mixed, (np.full((64, 64), 0.01, np.float32), np.ones((1, 2, 8, 8), np.float32), 1)


def sharded():
    """Needs several devices, as --xla_force_host_platform_device_count=4 gives."""
    rows = jax.NamedSharding(jax.sharding.Mesh(jax.devices(), "rows"), jax.P("rows"))
    return lambda x: jnp.tanh(x @ x).sum(0), (jax.device_put(np.ones((64, 64), np.float32), rows),)


if __name__ == "__main__":
    function, arguments = globals()[sys.argv[1]](*map(int, sys.argv[2:]))
    jax.jit(function).lower(*arguments).compile()
