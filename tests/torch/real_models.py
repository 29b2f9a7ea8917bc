"""Small, randomly initialised models of real architectures. Each gives a function to compile."""

import torch


def transformer():
    from transformers import GPT2Config, GPT2LMHeadModel

    config = GPT2Config(
        vocab_size=50, n_positions=16, n_embd=8, n_layer=2, n_head=2, bos_token_id=0, eos_token_id=1
    )
    model = GPT2LMHeadModel(config).eval()

    def write(tokens):
        with torch.no_grad():
            output = model(tokens, labels=tokens)
            print(f"loss {output.loss.item():.3f}")
            choice = output.logits[:, -1].argmax(-1, keepdim=True)
            if choice.max() > 1:
                tokens = torch.cat([tokens, choice], 1)
            more = model.generate(tokens, max_new_tokens=2, do_sample=False, pad_token_id=0)
        return output.logits, more

    return write, [torch.randint(2, 50, (1, 5))]


def faster_rcnn():
    from torchvision.models.detection import FasterRCNN
    from torchvision.models.detection.rpn import AnchorGenerator
    from torchvision.ops import MultiScaleRoIAlign

    backbone = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3, stride=8), torch.nn.ReLU())
    backbone.out_channels = 4
    model = FasterRCNN(
        backbone,
        num_classes=3,
        min_size=64,
        max_size=64,
        rpn_anchor_generator=AnchorGenerator(((16, 32),), ((1.0,),)),
        box_roi_pool=MultiScaleRoIAlign(["0"], 2, 2),
    ).eval()

    def detect(image):
        with torch.no_grad():
            [found] = model([image])
        return found["boxes"], found["scores"], found["labels"]

    return detect, [torch.rand(3, 64, 64)]


def yolos():
    from transformers import YolosConfig, YolosForObjectDetection

    config = YolosConfig(
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=8,
        image_size=[32, 32],
        num_detection_tokens=4,
    )
    model = YolosForObjectDetection(config).eval()

    def detect(images):
        with torch.no_grad():
            output = model(pixel_values=images)
            scores, labels = output.logits.softmax(-1)[0].max(-1)
            kept = (scores > scores.mean().item()).nonzero().flatten()
            if not kept.any():
                kept = kept.new_zeros(1)
        return output.pred_boxes[0, kept], labels[kept].tolist()

    return detect, [torch.rand(1, 3, 32, 32)]
