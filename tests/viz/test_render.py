import io
import weakref

from PIL import Image, ImageSequence

from neurogames.viz.render import to_gif


def test_a_gif_has_every_frame_in_order_and_holds_few_at_a_time():
    drawn, alive = [], []

    def draw(index):
        frame = Image.new("RGB", (100, 1))
        frame.putpixel((index, 0), (255, 255, 255))
        drawn.append(weakref.ref(frame))
        alive.append(sum(one() is not None for one in drawn))
        return frame

    with Image.open(io.BytesIO(to_gif(draw, 100, 25))) as gif:
        assert [frame.convert("L").getbbox()[0] for frame in ImageSequence.Iterator(gif)] == list(range(100))
    assert max(alive) < 10


def test_a_gif_of_one_frame():
    with Image.open(io.BytesIO(to_gif(lambda _: Image.new("RGB", (3, 2), "red"), 1, 25))) as gif:
        assert (gif.n_frames, gif.convert("RGB").getpixel((2, 1))) == (1, (255, 0, 0))
