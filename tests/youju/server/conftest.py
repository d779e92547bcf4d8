import pytest

from stand_ins.business_api import BusinessApi
from tests.youju.server.issuer import Issuer
from tests.youju.server.serving import GUIDE, TEAM, Processes, Site


@pytest.fixture
def site(tmp_path, script):
    """Documents, settings and a real server on loopback, in this process. Call `start`."""
    site = Site(tmp_path, script=script)
    yield site
    site.stop()


@pytest.fixture
def servers(site):
    """Starts `youju serve` as processes of their own, on the site's documents and settings."""
    with Processes(site) as processes:
        yield processes


@pytest.fixture
def issuer(site):
    """The site's identity provider."""
    with Issuer() as issuer:
        site.configure(TEAM + issuer.settings)
        yield issuer
        issuer.shutdown()


@pytest.fixture
def business(site):
    """An API whose one write is for `lead` to approve, and a closed guide to its argument."""
    api = BusinessApi()
    operations = api.settings(writing='approvers = ["leads"]').replace("[users]", TEAM)
    site.configure(f'{operations}\n[server]\nprofiles = ["ops", "default"]')
    site.write("hr/guide.md", GUIDE)
    yield api
    api.close()
