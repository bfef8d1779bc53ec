/** A certificate authority for one observation. It signs one certificate, and its key can never leave memory. */
// The certificate library needs this to be loaded first.
import 'reflect-metadata';
import { KeyObject, randomUUID, webcrypto } from 'node:crypto';
import { isIP, isIPv4 } from 'node:net';
import { AsnConvert } from '@peculiar/asn1-schema';
import {
  GeneralName,
  GeneralSubtree,
  GeneralSubtrees,
  id_ce_nameConstraints,
  NameConstraints,
} from '@peculiar/asn1-x509';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const HOUR_MS = 3_600_000;
/** An observation can wait for a day before it begins. */
const LIFETIME_MS = 48 * HOUR_MS;

/** All as PEM. */
interface ProxyCertificates {
  authority: string;
  /** The proxy's own, for all of the hosts. */
  certificate: string;
  key: string;
}

const toSubtrees = (names: Partial<GeneralName>[]): GeneralSubtrees =>
  new GeneralSubtrees(names.map((name) => new GeneralSubtree({ base: new GeneralName(name) })));

/** A kind of name that the constraints do not mention is free, so each kind is mentioned. */
function buildNameConstraints(hosts: string[]): x509.Extension {
  const addresses = hosts.filter((host) => isIP(host));
  const names = hosts.filter((host) => !isIP(host));
  const constraints = new NameConstraints({
    permittedSubtrees: toSubtrees([
      ...(names.length ? names : ['invalid']).map((dNSName) => ({ dNSName })),
      ...addresses.map((address) => ({ iPAddress: `${address}/${isIPv4(address) ? 32 : 128}` })),
    ]),
    excludedSubtrees: addresses.length ? undefined : toSubtrees([{ iPAddress: '0.0.0.0/0' }, { iPAddress: '::/0' }]),
  });
  return new x509.Extension(id_ce_nameConstraints, true, AsnConvert.serialize(constraints));
}

/** `hosts` are names and IP addresses, the latter without brackets. */
export async function createCertificates(hosts: string[]): Promise<ProxyCertificates> {
  const authorityKeys = await webcrypto.subtle.generateKey(ALGORITHM, false, ['sign', 'verify']);
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const terms = {
    notBefore: new Date(Date.now() - HOUR_MS),
    notAfter: new Date(Date.now() + LIFETIME_MS),
    signingAlgorithm: ALGORITHM,
  };
  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...terms,
    name: `CN=evpack observation ${randomUUID()}`,
    keys: authorityKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(authorityKeys.publicKey),
      buildNameConstraints(hosts),
    ],
  });
  const certificate = await x509.X509CertificateGenerator.create({
    ...terms,
    subject: 'CN=evpack recording proxy',
    issuer: authority.subject,
    publicKey: keys.publicKey,
    signingKey: authorityKeys.privateKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      await x509.AuthorityKeyIdentifierExtension.create(authorityKeys.publicKey),
      new x509.SubjectAlternativeNameExtension(
        hosts.map((value): x509.JsonGeneralName => ({ type: isIP(value) ? 'ip' : 'dns', value })),
      ),
    ],
  });
  return {
    authority: authority.toString('pem'),
    certificate: certificate.toString('pem'),
    key: KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}
