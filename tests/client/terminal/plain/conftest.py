from tests.client.cli.people import common_ground, ketting, own_folder, person, terminal, url

__all__ = ["common_ground", "ketting", "own_folder", "person", "terminal", "url"]
