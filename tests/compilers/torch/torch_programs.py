"""Programs for `torch.compile`. Run one by name, with PyTorch's dump variables set."""

import sys

import torch
from torch import nn
from torch.nn import functional


class Block(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.norms = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x):
        batch, length, width = x.shape
        parts = self.qkv(self.norms[0](x)).split(width, 2)
        q, k, v = (part.view(batch, length, self.heads, -1).transpose(1, 2) for part in parts)
        scores = q @ k.transpose(-2, -1) / (width // self.heads) ** 0.5
        future = torch.ones(length, length, dtype=torch.bool).triu(1)
        weights = scores.masked_fill(future, float("-inf")).softmax(-1)
        x = x + self.out((weights @ v).transpose(1, 2).reshape(x.shape))
        return x + self.down(functional.gelu(self.up(self.norms[1](x)), approximate="tanh"))


class Gpt2(nn.Module):
    def __init__(self, layers, width=64):
        super().__init__()
        self.words, self.places = nn.Embedding(256, width), nn.Embedding(32, width)
        self.blocks = nn.Sequential(*(Block(width, 4) for _ in range(layers)), nn.LayerNorm(width))

    def forward(self, tokens):
        x = self.words(tokens) + self.places(torch.arange(tokens.shape[1]))
        return self.blocks(x) @ self.words.weight.T


def mlp(x, w1, b1, w2):
    h = functional.gelu(x @ w1 + b1)
    h = functional.layer_norm(h, (64,)).clone()
    return (h @ w2).square().mean()


def branching(x, y):
    z = torch.cond(x.sum() > 0, lambda a: a.sin() + 1, lambda a: a.cos() * 2, (x,))
    y.add_(1)
    print("a graph break")
    return torch.cat([z, y]).max(0)[0] * x.shape[0]


def train_gpt2():
    torch.compile(Gpt2(12))(torch.randint(256, (2, 32))).square().mean().backward()


def branch_twice():
    compiled = torch.compile(branching)
    return [compiled(torch.ones(rows, 8), torch.ones(rows, 8)) for rows in (4, 6)]


if __name__ == "__main__":
    {"gpt2": train_gpt2, "branching": branch_twice}[sys.argv[1]]()
