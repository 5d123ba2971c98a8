"""The model's sizes and its training schedule, and the two presets."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Settings:
    """The defaults are the paper's Table 4, whose symbols the comments give."""

    encoder: str = "FacebookAI/xlm-roberta-base"
    layers: tuple[int, ...] = (-4, -3, -2, -1)
    fine_tune: bool = False
    word_size: int = 512  # d_w
    sentence_layers: int = 3  # K'
    sentence_size: int = 512  # d_t, for each direction
    argument_layers: int = 1  # K''
    argument_size: int = 256  # d_z, for each direction
    pair_size: int = 512  # a predicate and a word, projected together
    predicate_size: int = 32
    sense_size: int = 512
    role_size: int = 512
    batch_size: int = 32
    fine_tuning_batch_size: int = 128
    rates: tuple[float, float] = (1e-5, 1e-3)  # lowest and highest
    encoder_rates: tuple[float, float] = (1e-6, 1e-5)
    warmup_epochs: float = 1
    cooldown_epochs: float = 15
    epochs: int = 30
    dropout: float = 0.2  # the paper names none
    int8: bool = False  # run a frozen encoder in 8 bits, on a CPU that has instructions for it
    distances: bool = False  # tell each word how far it is from the predicate
    averaging: float = 0  # how many epochs a moving average of the weights looks back

    def lasting(self, epochs: int) -> "Settings":
        """The same schedule, stretched or shrunk to another number of epochs.

        >>> Settings().lasting(60).cooldown_epochs
        30.0
        """
        scale = epochs / self.epochs
        return replace(
            self,
            epochs=epochs,
            warmup_epochs=self.warmup_epochs * scale,
            cooldown_epochs=self.cooldown_epochs * scale,
            averaging=self.averaging * scale,
        )

    def slant(self, epoch: float) -> float:
        """The slanted triangle: 0 where the learning rate is lowest, and 1 at its peak.

        >>> [Settings().slant(epoch) for epoch in (0, 0.5, 1, 8.5, 16, 29)]
        [0.0, 0.5, 1.0, 0.5, 0.0, 0.0]
        """
        cooled = (epoch - self.warmup_epochs) / self.cooldown_epochs
        return max(min(epoch / self.warmup_epochs, 1 - cooled), 0.0)


PRESETS = {
    "paper": Settings(),
    "small": Settings(
        word_size=384,
        sentence_layers=2,
        sentence_size=160,
        argument_layers=2,
        argument_size=128,
        pair_size=256,
        sense_size=128,
        role_size=128,
        fine_tuning_batch_size=32,
        rates=(1e-5, 2e-3),
        encoder_rates=(1e-6, 3e-5),
        warmup_epochs=0.5,
        cooldown_epochs=23.5,
        epochs=24,
        dropout=0.2,
        int8=True,
        distances=True,
        averaging=1.5,
    ),
}
