import numpy as np
import pytest
import torch

from playalike_trainers.networks.controls import Buttons, Sticks


def test_buttons_are_sampled_with_the_odds_that_they_are_judged_by():
    torch.manual_seed(0)
    buttons = Buttons((3, 2))
    outputs = torch.tensor([0.0, 1.0, 2.0, 1.0, 0.0, 50.0]).expand(1, 20_000, 6)
    logits = buttons.logits(outputs, torch.tensor([1.0, 1.0, 0.0, 1.0, 1.0]).expand(20_000, 5))
    chosen = buttons.sample(logits)
    high = 1 / (1 + np.exp(-1))
    shares = buttons.code(chosen).mean(dim=1)[0]
    assert shares.tolist() == pytest.approx([1 - high, high, 0, high, 1 - high], abs=0.015)
    log_odds, _ = buttons.judge(logits[:, :1], torch.tensor([[[1.0, 0.0]]]))
    assert log_odds.exp().item() == pytest.approx(high * high)


def test_sticks_learn_keys_and_the_values_between():
    torch.manual_seed(0)
    recorded = torch.cat([-torch.ones(300), torch.zeros(400), 0.5 + 0.05 * torch.randn(300)])[
        :, None
    ]
    sticks = Sticks(1)
    sticks.fit(recorded)
    outputs = torch.zeros(1, 1, sticks.size, requires_grad=True)
    optimiser = torch.optim.Adam([outputs], 0.1)
    for _ in range(200):
        optimiser.zero_grad()
        mixture = sticks.mixture(outputs.expand(1, len(recorded), -1))
        (-sticks.judge(mixture, recorded[None])[0].mean()).backward()
        optimiser.step()
    played = sticks.sample(sticks.mixture(outputs.detach().expand(1, 20_000, -1))).flatten()
    assert (played == -1).float().mean() == pytest.approx(0.3, abs=0.02)
    assert (played == 0).float().mean() == pytest.approx(0.4, abs=0.02)
    between = played[(played != -1) & (played != 0)]
    assert between.median() == pytest.approx(0.5, abs=0.02)


def test_sticks_reach_as_far_as_the_recordings_do():
    sticks = Sticks(2)
    sticks.fit(torch.tensor([[3.0, 0.2], [-3.0, 0.1]]))
    played = sticks.sample(sticks.mixture(torch.zeros(1, 500, sticks.size)))[0]
    assert played.abs().amax(dim=0).tolist() == [3, 1]
