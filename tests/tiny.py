"""Tiny random bases, in the layout of the real checkpoints."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

WIDTH, HIDDEN, HEADS, LAYERS = 32, 64, 2, 2


def _write(folder, config, tokenizer, matrices, norms, tables):
    random = np.random.default_rng(0)
    tensors = {f"{name}.weight": random.normal(0, 0.3, (rows, WIDTH)) for name, rows in tables.items()}
    for name, shape in matrices.items():
        tensors |= {f"{name}.weight": random.normal(0, 0.15, shape), f"{name}.bias": random.normal(0, 0.1, shape[0])}
    for name in norms:
        tensors |= {f"{name}.weight": random.normal(1, 0.1, WIDTH), f"{name}.bias": random.normal(0, 0.1, WIDTH)}
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: tensor.astype(np.float32) for name, tensor in tensors.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


def _word_pieces():
    letters = [chr(code) for code in range(33, 127) if not chr(code).isupper()]
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*special, *letters, *(f"##{letter}" for letter in letters), *(f"[unused{n}]" for n in range(32))]
    tokenizer = Tokenizer(models.WordPiece({piece: index for index, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.add_special_tokens(special)
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return tokenizer


def _bert_blocks(suffix=""):
    matrices, norms = {}, ["embeddings.LayerNorm"]
    for block in (f"encoder.layer.{n}" for n in range(LAYERS)):
        matrices |= {f"{block}.attention.self.{part}{suffix}": (WIDTH, WIDTH) for part in ("query", "key", "value")}
        matrices |= {f"{block}.attention.output.dense": (WIDTH, WIDTH), f"{block}.output.dense": (WIDTH, HIDDEN)}
        matrices[f"{block}.intermediate.dense"] = (HIDDEN, WIDTH)
        norms += [f"{block}.attention.output.LayerNorm", f"{block}.output.LayerNorm"]
    config = {"hidden_size": WIDTH, "intermediate_size": HIDDEN, "num_attention_heads": HEADS}
    config |= {"num_hidden_layers": LAYERS, "layer_norm_eps": 1e-7, "max_position_embeddings": 512}
    return config, matrices, norms


def tiny_bert(folder):
    """Returns what a recipe's `base` takes."""
    tokenizer, (config, matrices, norms) = _word_pieces(), _bert_blocks()
    size = tokenizer.get_vocab_size()
    tables = {"embeddings.word_embeddings": size, "embeddings.position_embeddings": 512}
    tables["embeddings.token_type_embeddings"] = 2
    return _write(folder, config | {"vocab_size": size, "type_vocab_size": 2}, tokenizer, matrices, norms, tables)


def tiny_deberta(folder):
    tokenizer, (config, matrices, norms) = _word_pieces(), _bert_blocks("_proj")
    size = tokenizer.get_vocab_size()
    matrices |= {"pooler.dense": (WIDTH, WIDTH), "classifier": (3, WIDTH)}
    tables = {"embeddings.word_embeddings": size, "encoder.rel_embeddings": 512}
    config |= {"vocab_size": size, "position_buckets": 256}
    return _write(folder, config, tokenizer, matrices, [*norms, "encoder.LayerNorm"], tables)


def tiny_bart(folder):
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    pieces = [*special, *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({piece: index for index, piece in enumerate(pieces)}, []))
    tokenizer.add_special_tokens(special)
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    config = {"d_model": WIDTH, "vocab_size": len(pieces), "max_position_embeddings": 1024}
    matrices, norms, tables = {}, [], {"shared": len(pieces)}
    for side, attentions in (("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"])):
        config |= {f"{side}_layers": LAYERS, f"{side}_attention_heads": HEADS, f"{side}_ffn_dim": HIDDEN}
        tables[f"{side}.embed_positions"] = 1026
        norms.append(f"{side}.layernorm_embedding")
        for block in (f"{side}.layers.{n}" for n in range(LAYERS)):
            matrices |= {f"{block}.{a}.{p}_proj": (WIDTH, WIDTH) for a in attentions for p in ("q", "k", "v", "out")}
            matrices |= {f"{block}.fc1": (HIDDEN, WIDTH), f"{block}.fc2": (WIDTH, HIDDEN)}
            norms += [f"{block}.{name}_layer_norm" for name in (*attentions, "final")]
    return _write(folder, config, tokenizer, matrices, norms, tables)
